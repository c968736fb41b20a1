// What an Integer holds. A value never changes, so copies and threads can share it.
#pragma once

#include <span>

#include "library/shared_device.hpp"
#include "pidigits/integer.hpp"

namespace pidigits::library {

struct Value {
  SharedDevice& device;
  Buffer limbs;  // of the absolute value, without leading zeros
  u64 bits;
  bool negative;  // never for zero

  Value(SharedDevice& home, Buffer magnitude, u64 bit_length, bool is_negative);
  Value(const Value&) = delete;
  Value& operator=(const Value&) = delete;
  ~Value() { device.release(limbs); }

  static const Value& of(const Integer& x);

  // Waits for the work on `magnitude`, which may have leading zeros.
  static Integer make(const DeviceLock& held, Buffer magnitude, bool negative);
  static Integer upload(SharedDevice& device, std::span<const u64> magnitude, bool negative);
};

// x, copied to the device unless it is there.
Integer on(SharedDevice& device, const Integer& x);

}  // namespace pidigits::library
