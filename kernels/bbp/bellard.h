// Bellard's formula ("A new formula to compute the n'th binary digit of pi", 1997):
//
//   pi = sum over k >= 0 of (-1)^k 2^(-6 - 10k) (- 2^5/(4k+1) - 1/(4k+3) + 2^8/(10k+1) - 2^6/(10k+3)
//                                                - 2^2/(10k+5) - 2^2/(10k+7) + 1/(10k+9))
//
// The bits after the first b are 2^b pi mod 1, and a quotient 2^e / m counts there only as (2^e mod m) / m.
// It takes 7 modular powers for 10 bits, where Bailey, Borwein and Plouffe's formula takes 10. Each is
// about log2 b squarings, so the whole sum takes O(b log b) steps on single words, and hardly any memory.
#pragma once

#include "kernels/runtime/dialect.h"

NAMESPACE(pidigits::bbp)

// +-2^shift / (slope k + offset). Every denominator is odd.
typedef struct {
  bool negative;
  int shift, slope, offset;
} Quotient;

CONSTANT(int, kQuotients, 7);  // in a term

HOST_DEVICE constexpr Quotient quotient(int j) {
  const Quotient table[kQuotients] = {{true, 5, 4, 1},  {true, 0, 4, 3},  {false, 8, 10, 1}, {true, 6, 10, 3},
                                      {true, 2, 10, 5}, {true, 2, 10, 7}, {false, 0, 10, 9}};
  return table[j];
}

HOST_DEVICE constexpr u64 denominator(Quotient q, u64 k) { return q.slope * k + q.offset; }

// The power of two before term k of 2^skipped pi.
HOST_DEVICE constexpr i64 exponent(u64 skipped, u64 k) { return (i64)(skipped - 6 - 10 * k); }

// The head is the terms whose exponent is not negative. The rest, the tail, fades by 10 bits a term.
HOST_DEVICE constexpr u64 head_terms(u64 skipped) { return (skipped + 4) / 10; }

// Sums are fixed-point numbers modulo 1 of so many limbs, the most significant first.
CONSTANT(int, kNarrowLimbs, 3);
CONSTANT(int, kWideLimbs, 12);

// Adds x, or its two's complement.
HOST_DEVICE void add_fraction(u64* sum, const u64* x, int limbs, bool negated) {
  u64 carry = negated;
  UNROLL
  for (int i = limbs - 1; i >= 0; --i) {
    const u128 limb = plus_limb(plus_limb(from_halves(0, sum[i]), negated ? ~x[i] : x[i]), carry);
    sum[i] = low_half(limb);
    carry = high_half(limb);
  }
}

// For a kernel: the terms [begin, end) of evenly spaced windows, each dealt out to `slices` blocks of
// threads.
typedef struct {
  u64 first_skipped, stride;
  u64 begin, end;
  u64 slices;
} HeadPlan;

END_NAMESPACE
