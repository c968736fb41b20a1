// A hypergeometric series, given by three polynomials:
//   the sum over k >= 1 of p(k) / q(k) times the product over j < k of r(j) / q(j).
// Its first terms may grow, change sign or vanish. This finds out what they do, and how many matter.
#pragma once

#include <cmath>

#include "series/polynomial.hpp"
#include "series/sizes.hpp"

namespace pidigits {

// What to sum, for some precision.
struct SeriesPlan {
  struct Part {
    Segment segment;
    u64 precision;  // in limbs, for Splitter::sum_terms
  };
  std::vector<Part> parts;
  double log2_weight;  // bounds the sum of |p / q| over any part, and is not negative
  double log2_tail;    // bounds the sum of the terms that are left out
};

class Series {
 public:
  struct Options {
    u64 end = 0;            // the first term that is not summed, or 0 for all
    bool harmonic = false;  // see SeriesTerms
  };

  // Throws InputError where the series has a pole, does not converge geometrically, or has too high a degree.
  Series(const Polynomial& p, const Polynomial& q, const Polynomial& r, Options options);
  Series(const Polynomial& p, const Polynomial& q, const Polynomial& r) : Series(p, q, r, Options{}) {}

  const std::vector<Segment>& segments() const { return segments_; }

  // For an error of about B^-precision times the largest product of r / q. Throws LimitError where that
  // needs too many terms.
  SeriesPlan plan(u64 precision) const;

 private:
  double log2_tail(u64 last) const;
  std::vector<Segment> segments_before(u64 last) const;

  std::vector<Segment> segments_;
  std::vector<LogBounds> ratios_;  // log2 (R / Q) of each
  bool finite_ = false;
  // From the term 2^log2_settled_ on, the products of r / q fall so fast that all the terms together are at
  // most 2^log2_geometric_ times the bound on the first.
  double log2_settled_ = 0;
  double log2_geometric_ = -HUGE_VAL;
};

}  // namespace pidigits
