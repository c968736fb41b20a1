// Binary splitting of any range of a series' terms (Haible and Papanikolaou, "Fast multiprecision evaluation
// of series of rational numbers"). kernels/series/leaf.hpp defines P, Q and T.
#pragma once

#include <array>
#include <optional>

#include "series/common_factors.hpp"
#include "series/sizes.hpp"

namespace pidigits {

// Only the ratios P/Q and T/Q matter, so the three numbers may lose a common factor and the same low limbs.
struct PartialSum {
  u64 first = 0, last = 0;  // the terms
  Buffer p, q, t;           // p is empty where nothing is left of it
  u64 dropped = 0;          // limbs: the exponent of B that all three share
  double cancelled = 0;     // log2 of the common factor
};

// Sums ranges of one series. It holds the inverses of its levels' divisors.
class Splitter {
 public:
  // For ranges that end at `last` or before.
  Splitter(Calculator& calculator, const Series& series, u64 last, const Levels& levels);

  // The terms [first, last), from first >= 1, with P/Q and T/Q right to within B^-precision.
  PartialSum sum_terms(u64 first, u64 last, u64 precision = kExact);

  // Joins adjacent ranges. The left one has an even number of terms.
  PartialSum merge(const PartialSum& left, const PartialSum& right, u64 precision = kExact);

  // Where a range of at least three terms is best cut in two.
  u64 split_point(u64 first, u64 last, u64 precision) const;

 private:
  struct Divisor {
    double bits = 0;
    Buffer inverse;                       // modulo a power of B above every quotient
    std::optional<LevelDivisor> pending;  // until the inverse is first needed
  };

  PartialSum sum_by_levels(u64 first, u64 last);
  PartialSum sum_leaves(u64 first, u64 last, u64 terms);
  PartialSum merge_pairs(const PartialSum& level, int index);
  PartialSum detach_last(PartialSum& level, u64 terms);
  Buffer divide(const Limbs& x, const Divisor& divisor, u64 size, u64 zeros);

  Calculator& calculator_;
  Series series_;
  Levels levels_;
  std::array<Divisor, Levels::kMost> divisors_;
};

// Processes may cancel different factors, so they exchange sums in a form whose sizes follow from the range
// and the precision alone. These give uninitialised numbers of those sizes, and a sum scaled to them.
PartialSum allocate_standard_sum(Calculator& calculator, const Series& series, u64 first, u64 last,
                                 u64 precision);
PartialSum standard_sum(Calculator& calculator, const Series& series, PartialSum sum, u64 precision);

}  // namespace pidigits
