// A number modulo the Mersenne prime 2^61 - 1: the fingerprint of a long number or a string of digits.
#pragma once

#include "kernels/limbs/residue.h"

namespace pidigits {

class Residue {
 public:
  static constexpr u64 kPrime = residue_prime();

  Residue() = default;
  explicit Residue(u64 x) : value_(residue_of_limb(x)) {}

  u64 value() const { return value_; }
  bool operator==(const Residue&) const = default;

  Residue operator+(Residue other) const { return Residue(value_ + other.value_); }
  Residue operator*(Residue other) const { return Residue(residue_product(value_, other.value_)); }
  Residue power(u64 exponent) const { return Residue(residue_power(value_, exponent)); }

  // B = 2^64 = 8 2^61.
  static Residue limb_base() { return Residue(8); }

 private:
  u64 value_;
};

}  // namespace pidigits
