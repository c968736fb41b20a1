// The parts of Bellard's series (bellard.h) that a caller asks for.
#pragma once

#include "kernels/bbp/fraction.hpp"

namespace pidigits::bbp {

// How many terms have all their denominators under 2^bits.
constexpr u64 terms_under(int bits) { return (u64{1} << bits) / 10; }

// A narrow sum leaves the lower limbs empty.
using Sum = Fraction<kWideLimbs>;

// Evenly spaced views of pi's bits: window i is 2^skipped(i) pi mod 1.
struct Windows {
  u64 first_skipped = 0;
  u64 stride = 0;  // bits
  u64 count = 1;
  int limbs = kNarrowLimbs;  // or kWideLimbs

  constexpr u64 skipped(u64 i) const { return first_skipped + i * stride; }
};

// The terms k with begin <= k < end.
struct Terms {
  u64 begin = 0;
  u64 end = 0;

  constexpr u64 size() const { return end > begin ? end - begin : 0; }
  constexpr Terms below(u64 limit) const { return {begin, end < limit ? end : limit}; }
};

}  // namespace pidigits::bbp
