// How long the numbers of a segment's ranges are. None of this needs a limb's value.
#pragma once

#include "kernels/series/leaf.hpp"
#include "series/segment.hpp"

namespace pidigits {

// A precision at which nothing is dropped.
inline constexpr u64 kExact = u64{1} << 56;
// The harmonic numbers are below 2^6.
inline constexpr double kHarmonicBits = 6;

struct LogBounds {
  double lower = 0, upper = 0;
};

// log2 f(k), or 0 where f(k) is 0. It must not be negative.
double log2_at(const PackedPolynomial& f, u64 k);

// At least log2 |f(j)| for every j from 1 to 2^log2_k.
double log2_up_to(const PackedPolynomial& f, double log2_k);

// Of log2 Q and of log2 (R / Q), for the terms [first, last).
LogBounds log2_q(const Segment& segment, u64 first, u64 last);
LogBounds log2_ratio(const Segment& segment, u64 first, u64 last);

// Limbs, once a common factor of `cancelled` bits is divided out.
struct Sizes {
  u64 r, q;   // upper bounds; T and the derivatives have the size of Q
  u64 min_q;  // a lower one

  // Of the terms [first, last), or of every range of so many terms among them.
  Sizes(const Segment& segment, u64 first, u64 last, double cancelled = 0);
  static Sizes of_level(const Segment& segment, u64 first, u64 last, u64 terms, double cancelled);

  // The limbs that such numbers can lose in all.
  u64 droppable(u64 precision) const;
};

// Of the terms [first, last). Throws InputError where the leaves' kernels cannot take them.
ValueWidths value_widths(const Segment& segment, u64 first, u64 last);

// An even number of terms, at least 2, whose sum fits a leaf anywhere in [first, last).
u64 terms_that_fit(const Segment& segment, u64 first, u64 last);

// The precision that the terms from `middle` on need, in a sum from `first` that needs `precision`.
u64 precision_after(const Segment& segment, u64 first, u64 middle, u64 precision);

}  // namespace pidigits
