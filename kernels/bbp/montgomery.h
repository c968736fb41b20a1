// Adds up terms of the head in 32- or 64-bit words. With R = 2^(bits of a word) and q = x y / m mod R,
//   x y / R = (x y - q m) / R  (mod m)
// takes three multiplications and no division (Montgomery, "Modular multiplication without trial division",
// 1985). It serves processors with slow doubles, and denominators too large for them.
#pragma once

#include "kernels/bbp/bellard.h"

NAMESPACE(pidigits::bbp)

// A word of either width is held in 64 bits. The compiler drops the upper half where `bits` is 32.
HOST_DEVICE u64 word_of(int bits, u64 x) { return bits == 32 ? (u32)x : x; }
HOST_DEVICE u64 upper_word(int bits, u64 x, u64 y) {
  return bits == 32 ? multiply_high((u32)x, (u32)y) : multiply_high(x, y);
}

// An odd m < R / 2.
typedef struct {
  u64 m;
  u64 inverse;  // of m, modulo R
} Modulus;

HOST_DEVICE Modulus modulus_of(int bits, u64 m) {
  u64 inverse = (3 * m) ^ 2;  // right in 5 bits, which each of Newton's steps doubles
  UNROLL
  for (int right = 5; right < bits; right *= 2) inverse *= 2 - m * inverse;
  return (Modulus){word_of(bits, m), word_of(bits, inverse)};
}

// x y / R mod m, in [0, m), for x < m.
HOST_DEVICE u64 montgomery_product(int bits, Modulus modulus, u64 x, u64 y) {
  const u64 high = upper_word(bits, x, y);
  const u64 excess = upper_word(bits, x * y * modulus.inverse, modulus.m);
  return word_of(bits, high - excess + (high < excess ? modulus.m : 0));
}

// floor(x / m 2^(64 limbs)) for 0 <= x < m, from that division's remainder. Remainder + quotient * m ends in
// zero words, which gives the quotient's words from the lowest up (Hensel's division).
HOST_DEVICE void quotient_from(int bits, Modulus modulus, u64 rest, u64* fraction, int limbs) {
  UNROLL
  for (int i = limbs - 1; i >= 0; --i) {
    fraction[i] = 0;
    UNROLL
    for (int shift = 0; shift < 64; shift += bits) {
      const u64 word = word_of(bits, (0 - rest) * modulus.inverse);
      fraction[i] |= word << shift;
      rest = word_of(bits, upper_word(bits, word, modulus.m) + (rest != 0));
    }
  }
}

// Adds term k of 2^skipped pi to a sum of so many limbs, each quotient within one unit of the last.
HOST_DEVICE void add_term_in_words(int bits, u64* sum, int limbs, u64 skipped, u64 k) {
  Modulus moduli[kQuotients];
  u64 powers[kQuotients];  // 2^(the leading bits of e) R mod m
  UNROLL
  for (int j = 0; j < kQuotients; ++j) {
    const u64 m = denominator(quotient(j), k);
    moduli[j] = modulus_of(bits, m);
    powers[j] = bits == 32 ? (0 - (u32)m) % (u32)m : (0 - m) % m;
  }
  const u64 e = exponent(skipped, k) + 64 * limbs;
  for (int bit = top_bit(e); bit >= 0; --bit) {
    const int doubling = (int)(e >> bit & 1);
    UNROLL
    for (int j = 0; j < kQuotients; ++j) {
      const u64 doubled = bits == 32 ? (u32)powers[j] << doubling : powers[j] << doubling;
      powers[j] = montgomery_product(bits, moduli[j], powers[j], doubled);
    }
  }
  UNROLL
  for (int j = 0; j < kQuotients; ++j) {
    u64 fraction[kWideLimbs];
    const u64 rest = montgomery_product(bits, moduli[j], powers[j], (u64)1 << quotient(j).shift);
    quotient_from(bits, moduli[j], rest, fraction, limbs);
    add_fraction(sum, fraction, limbs, quotient(j).negative != (k % 2 == 1));
  }
}

END_NAMESPACE
