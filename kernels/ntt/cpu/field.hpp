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

  // A residue x is held as x times the `unit`, a power of two. Twiddles and weights are held as they are.
  explicit Field(u64 p, double unit = 1)
      : p_(all(static_cast<double>(p) * unit)), inverse_(all(1 / (static_cast<double>(p) * unit))) {}

  Vector modulus() const { return p_; }

  static Vector all(double x) { return x - Vector{}; }

  // x - q p for an integer q next to x / p, which may be up to 2^51. Within 1/2 + |x / p| 2^-53.
  Vector reduce(Vector x) const { return Unit::subtract_product(x, quotient(x), p_); }

  // x w within 1/2 + X/8, for x within X <= 4 and w within 1/2.
  Vector times(Vector x, Vector w) const {
    const Vector high = x * w;
    return reduce(high) - Unit::subtract_product(high, x, w);
  }

  // A factor that serves many products comes with its quotient by p. Then a product and its own quotient
  // are computed side by side (Shoup's method). The bound is the same.
  struct Factor {
    Vector value, over_p;
  };
  Factor factor(Vector w) const { return {w, w * inverse_}; }
  Vector times(Vector x, const Factor& w) const {
    const Vector high = x * w.value, q = Unit::multiply_add(x, w.over_p, all(kRounder)) - kRounder;
    return Unit::subtract_product(high, q, p_) - Unit::subtract_product(high, x, w.value);
  }

  // Sum i becomes the sum of x[j] y[i - j], plus what it held if `adds`. The sums are within 1, for x within
  // 1/2, y within 9/16, and up to seven terms, or eight where p < 2^49. A sum that stays near kSplitter keeps
  // the products' multiples of 2^50, and each step's rounding error is their rest. The sums advance side by
  // side, since each step waits for the one before.
  template <int kTerms, int kSums>
  void sliding_dots(Vector* sums, bool adds, const Vector* x, const Vector* y) const {
    static_assert(kTerms <= 8);
    Vector high[kSums], low[kSums];
#pragma GCC unroll 8
    for (int i = 0; i < kSums; ++i) {
      high[i] = Unit::multiply_add(x[0], y[i], all(kSplitter));
      low[i] = Unit::multiply_add(x[0], y[i], kSplitter - high[i]);
      if (adds) low[i] += sums[i];
    }
#pragma GCC unroll 1
    for (int term = 1; term < kTerms; ++term) {
#pragma GCC unroll 8
      for (int i = 0; i < kSums; ++i) {
        const Vector next = Unit::multiply_add(x[term], y[i - term], high[i]);
        low[i] += Unit::multiply_add(x[term], y[i - term], high[i] - next);
        high[i] = next;
      }
    }
#pragma GCC unroll 8
    for (int i = 0; i < kSums; ++i) {
      const Vector multiple = high[i] - kSplitter;
      sums[i] = Unit::subtract_product(multiple, quotient(multiple + low[i]), p_) + low[i];
    }
  }

  // Of words below 2^52. They are set into the low bits of a power of two, which is then taken off.
  static Vector from_words(Words x) { return as_doubles(x | std::bit_cast<u64>(0x1p52)) - 0x1p52; }

  // In two's complement, for an integer within +-2^51.
  static Words to_words(Vector x, double unit = 1) {
    return reinterpret_cast<Words>(x + kRounder * unit) - std::bit_cast<u64>(kRounder * unit);
  }

 private:
  // Adding this to a number within +-2^51 rounds it to an integer.
  static constexpr double kRounder = 0x1.8p52;
  // Likewise to a multiple of 2^50, within +-2^101.
  static constexpr double kSplitter = 0x1.8p102;

  Vector quotient(Vector x) const { return Unit::multiply_add(x, inverse_, all(kRounder)) - kRounder; }
  static Vector as_doubles(Words bits) { return reinterpret_cast<Vector>(bits); }

  Vector p_, inverse_;
};

}  // namespace pidigits::cpu_ntt
