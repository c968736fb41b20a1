// Arithmetic modulo the Mersenne prime 2^61 - 1, in which long numbers and digit strings are fingerprinted.
#pragma once

#include "platform/portable.hpp"

namespace pidigits {

class Residue {
 public:
  static constexpr u64 kPrime = (u64{1} << 61) - 1;

  Residue() = default;
  HOST_DEVICE explicit Residue(u64 x) : value_((x & kPrime) + (x >> 61)) {
    if (value_ >= kPrime) value_ -= kPrime;
  }

  HOST_DEVICE u64 value() const { return value_; }
  bool operator==(const Residue&) const = default;

  HOST_DEVICE Residue operator+(Residue other) const { return Residue(value_ + other.value_); }
  HOST_DEVICE Residue operator*(Residue other) const {
    const u128 product = u128{value_} * other.value_;
    return Residue((static_cast<u64>(product) & kPrime) + static_cast<u64>(product >> 61));
  }

  HOST_DEVICE Residue power(u64 exponent) const {
    Residue result(1);
    for (Residue square = *this; exponent != 0; exponent /= 2, square = square * square) {
      if (exponent % 2 != 0) result = result * square;
    }
    return result;
  }

  // B = 2^64 = 8 2^61.
  HOST_DEVICE static Residue limb_base() { return Residue(8); }

 private:
  u64 value_;
};

}  // namespace pidigits
