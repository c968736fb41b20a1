// Bellard's formula ("A new formula to compute the n'th binary digit of pi", 1997):
//
//   pi = sum over k >= 0 of (-1)^k 2^(-6 - 10k) (- 2^5/(4k+1) - 1/(4k+3) + 2^8/(10k+1) - 2^6/(10k+3)
//                                                - 2^2/(10k+5) - 2^2/(10k+7) + 1/(10k+9))
//
// The bits after the first b are 2^b pi mod 1, and a quotient 2^e / m counts there only as (2^e mod m) / m.
// It takes 7 modular powers for 10 bits, where Bailey, Borwein and Plouffe's formula takes 10. Each is
// about log2 b squarings, so the whole sum takes O(b log b) steps on single words, and hardly any memory.
#pragma once

#include <bit>

#include "kernels/bbp/fraction.hpp"

namespace pidigits::bbp {

// +-2^shift / (slope k + offset). Every denominator is odd.
struct Quotient {
  bool negative;
  int shift;
  int slope;
  int offset;

  HOST_DEVICE constexpr u64 denominator(u64 k) const { return slope * k + offset; }
};

inline constexpr int kQuotients = 7;  // in a term

HOST_DEVICE constexpr Quotient quotient(int j) {
  constexpr Quotient table[kQuotients] = {{true, 5, 4, 1},  {true, 0, 4, 3},  {false, 8, 10, 1},
                                          {true, 6, 10, 3}, {true, 2, 10, 5}, {true, 2, 10, 7},
                                          {false, 0, 10, 9}};
  return table[j];
}

// The power of two before term k of 2^skipped pi.
HOST_DEVICE constexpr i64 exponent(u64 skipped, u64 k) { return static_cast<i64>(skipped - 6 - 10 * k); }

// The head is the terms whose exponent is not negative. The rest, the tail, fades by 10 bits a term.
HOST_DEVICE constexpr u64 head_terms(u64 skipped) { return (skipped + 4) / 10; }

// How many terms have all their denominators under 2^bits.
constexpr u64 terms_under(int bits) { return (u64{1} << bits) / 10; }

HOST_DEVICE int bit_length(u64 x) {
#ifdef __CUDA_ARCH__
  return 64 - __clzll(static_cast<i64>(x));
#else
  return 64 - std::countl_zero(x);
#endif
}

inline constexpr int kNarrowLimbs = 3;
inline constexpr int kWideLimbs = 12;

// A narrow sum leaves the lower limbs empty.
using Sum = Fraction<kWideLimbs>;

// Evenly spaced views of pi's bits: window i is 2^skipped(i) pi mod 1.
struct Windows {
  u64 first_skipped = 0;
  u64 stride = 0;  // bits
  u64 count = 1;
  int limbs = kNarrowLimbs;  // or kWideLimbs

  HOST_DEVICE constexpr u64 skipped(u64 i) const { return first_skipped + i * stride; }
};

// The terms k with begin <= k < end.
struct Terms {
  u64 begin = 0;
  u64 end = 0;

  HOST_DEVICE constexpr u64 size() const { return end > begin ? end - begin : 0; }
  HOST_DEVICE constexpr Terms below(u64 limit) const { return {begin, end < limit ? end : limit}; }
};

}  // namespace pidigits::bbp
