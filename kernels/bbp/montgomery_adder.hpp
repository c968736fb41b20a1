// Adds up terms of the head in 32- or 64-bit words. With R = 2^(bits of a word) and q = x y / m mod R,
//   x y / R = (x y - q m) / R  (mod m)
// takes three multiplications and no division (Montgomery, "Modular multiplication without trial division",
// 1985). It serves processors with slow doubles, and denominators too large for them.
#pragma once

#include "kernels/bbp/series.hpp"

namespace pidigits::bbp {

// An odd m < R / 2.
template <class Word>
struct Modulus {
  static constexpr int kBits = 8 * sizeof(Word);
  Word m;
  Word inverse;  // of m, modulo R

  static HOST_DEVICE Modulus of(Word m) {
    Word inverse = (3 * m) ^ 2;  // right in 5 bits, which each of Newton's steps doubles
    UNROLL for (int right = 5; right < kBits; right *= 2) inverse *= 2 - m * inverse;
    return {m, inverse};
  }

  // x y / R mod m, in [0, m), for x < m.
  HOST_DEVICE Word multiply(Word x, Word y) const {
    const Word high = multiply_high(x, y);
    const Word excess = multiply_high(static_cast<Word>(x * y * inverse), m);
    return high - excess + (high < excess ? m : 0);
  }

  // floor(x / m 2^(64 Limbs)) for 0 <= x < m, from that division's remainder. Remainder + quotient * m ends
  // in zero words, which gives the quotient's words from the lowest up (Hensel's division).
  template <int Limbs>
  HOST_DEVICE Fraction<Limbs> quotient_from(Word remainder) const {
    Fraction<Limbs> result{};
    UNROLL for (int end = 64 * Limbs; end > 0; end -= kBits) {
      const Word word = -remainder * inverse;
      result.deposit(word, kBits, end);
      remainder = multiply_high(word, m) + (remainder != 0 ? 1 : 0);
    }
    return result;
  }
};

template <int Limbs, class Word>
class MontgomeryAdder {
 public:
  static constexpr u64 kTermLimit = terms_under(Modulus<Word>::kBits - 1);

  // Adds term k of 2^skipped pi, each quotient within one unit of the last limb.
  HOST_DEVICE void add(u64 skipped, u64 k) {
    Modulus<Word> modulus[kQuotients];
    Word power[kQuotients];  // 2^(the leading bits of e) R mod m
    UNROLL for (int j = 0; j < kQuotients; ++j) {
      modulus[j] = Modulus<Word>::of(static_cast<Word>(quotient(j).denominator(k)));
      power[j] = -modulus[j].m % modulus[j].m;
    }
    const u64 e = exponent(skipped, k) + i64{64} * Limbs;
    for (int bit = bit_length(e) - 1; bit >= 0; --bit) {
      const int doubling = static_cast<int>(e >> bit & 1);
      UNROLL for (int j = 0; j < kQuotients; ++j) power[j] =
          modulus[j].multiply(power[j], power[j] << doubling);
    }
    UNROLL for (int j = 0; j < kQuotients; ++j) {
      const Word remainder = modulus[j].multiply(power[j], Word{1} << quotient(j).shift);
      sum_.add(modulus[j].template quotient_from<Limbs>(remainder), quotient(j).negative != (k % 2 == 1));
    }
  }

  HOST_DEVICE Fraction<Limbs> sum() const { return sum_; }

 private:
  Fraction<Limbs> sum_{};
};

}  // namespace pidigits::bbp
