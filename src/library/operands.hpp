// Where an operation on Integers takes place: with GMP on the host, or with its device's calculator.
#pragma once

#include "library/number.hpp"

namespace pidigits::library {

// The first card among the operands' devices, or else the CPU.
inline SharedDevice& meeting_place(const Number& x, const Number& y) {
  return x.device.is_gpu() ? x.device : y.device;
}

inline u64 max_limbs(const Number& x, const Number& y) { return std::max(x.max_limbs(), y.max_limbs()); }

// Whether both are short for the device where they meet.
inline bool are_short(const Number& x, const Number& y) {
  return x.is_on_host() && y.is_on_host() && max_limbs(x, y) <= meeting_place(x, y).short_limbs();
}

// What GMP allocates at most, over the longest of a function's operands and its result.
inline constexpr u64 kGmpLinearRoom =
    3;                               // sums, shifts, bitwise operations, and products with a short factor
inline constexpr u64 kGmpRoom = 16;  // anything else but a modular power

// The result of a function like mpz_add, as an Integer on that device. It allocates at most `room` limbs.
template <class Function, class... Arguments>
Integer by_gmp(SharedDevice& device, u64 room, Function function, const Arguments&... arguments) {
  require_room_for_gmp(room);
  return Number::from_mpz(device, gmp_result(function, arguments...));
}

// Two operands on one device, which is locked for the work on them.
class Operands {
 public:
  Operands(const Integer& left, const Integer& right)
      : Operands(meeting_place(Number::of(left), Number::of(right)), left, right) {}

 private:
  Operands(SharedDevice& device, const Integer& left, const Integer& right)
      : left_(on(device, left)),
        right_(on(device, right)),
        held(device, max_limbs(Number::of(left), Number::of(right))) {}

  Integer left_, right_;  // copied before the lock is taken, so that no thread holds two devices

 public:
  const DeviceLock held;
  const Number& x = Number::of(left_);
  const Number& y = Number::of(right_);
  Calculator& calculator = held.calculator();

  Integer result(Buffer magnitude, bool negative, std::optional<BitBounds> bounds = {}) const {
    return Number::from_result(held, std::move(magnitude), negative, bounds);
  }
};

// Throws ResourceError where the device has no room for a number of so many bits, before the work on it.
void require_room(SharedDevice& device, double bits);

}  // namespace pidigits::library
