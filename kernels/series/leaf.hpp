// A batch of the series' leaves, as the back ends take it.
#pragma once

#include <array>
#include <utility>

#include "kernels/series/leaf_sums.h"

namespace pidigits {

// The last term's index is below this. Even with the widest values, the bits of Q then fit an i64.
inline constexpr u64 kMaxTerms = u64{1} << 50;
// Of a leaf's Q and T. Longer ones cost more than the level of products that they would save.
inline constexpr u64 kSeriesLeafLimbs = 32;

// The terms from `first` on, dealt out to a batch of leaves, and room for the leaves' sums.
struct Leaves {
  SeriesTerms series;
  ValueWidths widths;
  u64 first;
  u64 terms;     // of every leaf
  Limbs r;       // a single number, where r is a constant
  Limbs q, t;    // these and their derivatives have one size
  Limbs dq, dt;  // empty, unless the series is harmonic
};

// The leaves' code is compiled for each of these.
inline constexpr ValueWidths kCompiledWidths[] = {{1, 1},
                                                  {2, 1},
                                                  {2, 2},
                                                  {3, 2},
                                                  {3, 3},
                                                  {4, 4},
                                                  {6, 6},
                                                  {8, 8},
                                                  {11, 11},
                                                  {15, 15},
                                                  {kMaxValueLimbs, kMaxValueLimbs}};

// Calls action.operator()<wide, narrow>() with the cheapest compiled widths that hold those asked for.
template <std::size_t kIndex = 0, class Action>
void with_widths(ValueWidths widths, const Action& action) {
  constexpr ValueWidths kThese = kCompiledWidths[kIndex];
  if constexpr (kIndex + 1 < std::size(kCompiledWidths)) {
    if (widths.wide > kThese.wide || widths.narrow > kThese.narrow)
      return with_widths<kIndex + 1>(widths, action);
  }
  action.template operator()<kThese.wide, kThese.narrow>();
}

}  // namespace pidigits
