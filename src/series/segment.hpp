// A stretch of a series' terms within which nothing changes its character, so that unsigned kernels can sum
// any part of it and simple bounds hold. Most series are one segment from the first term on.
#pragma once

#include <array>

#include "kernels/series/leaf.hpp"

namespace pidigits {

// (k + 1)^66 is the highest such power whose coefficients fit in 64 bits.
inline constexpr int kMaxDegree = 66;

// Some of a polynomial's linear factors a k + b, and its constant factor's twos.
struct LinearFactors {
  int count = 0;
  std::array<u32, kMaxDegree> slopes{};
  u64 twos = 0;
};

// Plain data, so that it can be sent to another process. q and r are monotonic here, and their logarithms are
// convex or concave.
struct Segment {
  SeriesTerms terms{};
  u64 first = 1, last = 1;
  bool growing = false;          // whether r >= q throughout; otherwise r <= q
  bool lengthening = true;       // whether neither q nor r falls
  bool starts_negative = false;  // the sign of p / q
  double tolerance = 0;          // in bits a term, for the bounds on products
  LinearFactors q_factors{}, r_factors{};

  bool alternates() const { return terms.signs != kAllPositive; }
  bool has_constant_r() const { return terms.r.degree == 0; }
};

}  // namespace pidigits
