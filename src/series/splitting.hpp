// Binary splitting of any range of a series' terms (Haible and Papanikolaou, "Fast multiprecision evaluation
// of series of rational numbers"). kernels/series/leaf.hpp defines P, Q and T.
#pragma once

#include "bigint/calculator.hpp"

namespace pidigits {

// Only the ratios P/Q and T/Q matter, so the three numbers may lose the same low limbs.
struct PartialSum {
  u64 first = 0, last = 0;  // the terms
  Buffer p, q, t;           // p is empty where nothing is left of it
  u64 dropped = 0;          // limbs: the exponent of B that all three share
};

// A precision at which nothing is dropped.
inline constexpr u64 kExact = u64{1} << 56;

// The terms [first, last), from first >= 1, with P/Q and T/Q right to within B^-precision.
PartialSum sum_terms(Calculator& calculator, const Series& series, u64 first, u64 last,
                     u64 precision = kExact);

// Joins adjacent ranges. The left one has an even number of terms.
PartialSum merge(Calculator& calculator, const Series& series, const PartialSum& left,
                 const PartialSum& right, u64 precision = kExact);

// Uninitialised numbers of the sizes that sum_terms returns.
PartialSum allocate_sum(Calculator& calculator, const Series& series, u64 first, u64 last, u64 precision);

// Where a range of at least three terms is best cut in two. It does not depend on the device.
u64 split_point(const Series& series, u64 first, u64 last);

// The precision that the terms from `middle` on need, in a sum from `first` that needs `precision`.
u64 precision_after(const Series& series, u64 first, u64 middle, u64 precision);

// The end of the terms that matter at this precision.
u64 terms_for(const Series& series, u64 precision);

// q(k) / p(k) is at least 2 to this power.
double bits_per_term(const Series& series);

// log2 Q for the terms [first, last), within 0.01.
double log2_q(const Series& series, u64 first, u64 last);

}  // namespace pidigits
