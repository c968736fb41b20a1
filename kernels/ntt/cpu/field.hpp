// Arithmetic modulo one prime p < 2^50, on a vector of residues. They are signed and reduced lazily: each
// function states its bounds, as multiples of p. No step rounds, apart from the estimates of quotients.
#pragma once

#include "kernels/ntt/cpu/kernels.hpp"

namespace pidigits::cpu_ntt {

template <class Unit>
class Field {
 public:
  using Vector = typename Unit::Vector;
  using Words = typename Unit::Words;

  explicit Field(u64 p) : p_(all(static_cast<double>(p))), inverse_(all(1 / static_cast<double>(p))) {}

  static Vector all(double x) { return x - Vector{}; }

  // x - q p for an integer q next to x / p, which may be up to 2^51. Within 1/2 + |x / p| 2^-53.
  Vector reduce(Vector x) const {
    const Vector quotient = Unit::multiply_add(x, inverse_, all(kRounder)) - kRounder;
    return Unit::subtract_product(x, quotient, p_);
  }

  // x w within 1/2 + X/8, for x within X <= 4 and w within 1/2.
  Vector times(Vector x, Vector w) const {
    const Vector high = x * w;
    return reduce(high) - Unit::subtract_product(high, x, w);
  }

  // start + x . y within 1/2, for `start` and x within 1/2, y within 9/16, and up to seven terms, or eight
  // where p < 2^49. A sum that stays near kSplitter keeps the products' multiples of 2^50, and each step's
  // rounding error is their rest.
  template <int kTerms>
  Vector dot(const Vector* x, const Vector* y, Vector start) const {
    static_assert(kTerms <= 8);
    Vector high = all(kSplitter);
    Vector low = start;
#pragma GCC unroll 8
    for (int i = 0; i < kTerms; ++i) {
      const Vector next = Unit::multiply_add(x[i], y[i], high);
      low += Unit::multiply_add(x[i], y[i], high - next);
      high = next;
    }
    return reduce(reduce(high - kSplitter) + low);
  }

  // Just over 1/2 at most. A half of the limb becomes a double when it is set into the low bits of a power of
  // two, which is then taken off.
  Vector from_limbs(Words limbs) const {
    const Vector high = as_doubles(limbs >> 32 | std::bit_cast<u64>(0x1p84)) - 0x1p84;
    const Vector low = as_doubles((limbs & UINT32_MAX) | std::bit_cast<u64>(0x1p52)) - 0x1p52;
    return reduce(high) + low;
  }

  // Into [0, p).
  Vector normalize(Vector x) const {
    x = reduce(x);
    return x < 0 ? x + p_ : x;
  }

  // For x in [0, p).
  static Words to_words(Vector x) { return reinterpret_cast<Words>(x + 0x1p52) - std::bit_cast<u64>(0x1p52); }

 private:
  // Adding this to a number within +-2^51 rounds it to an integer.
  static constexpr double kRounder = 0x1.8p52;
  // Likewise to a multiple of 2^50, within +-2^101.
  static constexpr double kSplitter = 0x1.8p102;

  static Vector as_doubles(Words bits) { return reinterpret_cast<Vector>(bits); }

  Vector p_, inverse_;
};

}  // namespace pidigits::cpu_ntt
