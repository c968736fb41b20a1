// Fixed-point numbers modulo 1.
#pragma once

#include "kernels/bbp/bellard.h"

namespace pidigits::bbp {

template <int Limbs>
struct Fraction {
  u64 limb[Limbs];  // most significant first

  HOST_DEVICE Fraction& operator+=(const Fraction& other) { return add(other, false); }
  HOST_DEVICE Fraction& operator-=(const Fraction& other) { return add(other, true); }

  // Adds `other`, or its two's complement.
  HOST_DEVICE Fraction& add(const Fraction& other, bool negated) {
    add_fraction(limb, other.limb, Limbs, negated);
    return *this;
  }

  // Fills the still empty `width` bits that end `end` bits after the point.
  HOST_DEVICE void deposit(u64 bits, int width, int end) {
    const int last = (end - 1) / 64;
    const int shift = 64 * (last + 1) - end;
    limb[last] |= bits << shift;
    if (shift + width > 64) limb[last - 1] |= bits >> (64 - shift);
  }

  template <int More>
  HOST_DEVICE Fraction<More> widened() const {
    Fraction<More> wide{};
    UNROLL for (int i = 0; i < Limbs; ++i) wide.limb[i] = limb[i];
    return wide;
  }

  friend HOST_DEVICE Fraction operator+(Fraction x, const Fraction& y) { return x += y; }
  friend HOST_DEVICE Fraction operator-(Fraction x, const Fraction& y) { return x -= y; }
};

}  // namespace pidigits::bbp
