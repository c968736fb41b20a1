// How long a series' numbers are, and how many of its terms matter. None of this needs a limb's value.
#pragma once

#include "kernels/series/leaf.hpp"

namespace pidigits {

// A precision at which nothing is dropped.
inline constexpr u64 kExact = u64{1} << 56;

// q(k) / p(k) is at least 2 to this power.
double bits_per_term(const Series& series);

// log2 Q for the terms [first, last), within 0.01.
double log2_q(const Series& series, u64 first, u64 last);

// Upper bounds on the limbs of a range's numbers, once a common factor of `cancelled` bits is divided out. No
// earlier range of as many terms needs more.
struct Sizes {
  u64 p, q;  // T has the size of Q

  Sizes(const Series& series, u64 first, u64 last, double cancelled = 0);
};

// The largest even number of terms before `last` whose sum fits so many limbs.
u64 terms_that_fit(const Series& series, u64 last, u64 limbs);

// The end of the terms that matter at this precision.
u64 terms_for(const Series& series, u64 precision);

// The precision that the terms from `middle` on need, in a sum from `first` that needs `precision`.
u64 precision_after(const Series& series, u64 first, u64 middle, u64 precision);

}  // namespace pidigits
