// The formulas for pi. Each stops short of its last product, which the engine computes and checks.
#pragma once

#include "formula/algorithm.hpp"
#include "series/ranges.hpp"
#include "series/series.hpp"

namespace pidigits {

// The low limbs of a fixed-point pi that its error may reach.
inline constexpr u64 kErrorLimbs = 2;

// Fixed-point numbers whose product is pi, to within B^kErrorLimbs / 2^16 of their ulps.
struct Factors {
  Buffer x, y;
};

// The terms after the first, of Chudnovsky's or Ramanujan's series.
const Series& series_of(Algorithm algorithm);

// Each returns `size` limbs, at least fixed::kMinSize.
Factors series_pi(const SeriesContext& context, Algorithm algorithm, u64 size);
Factors brent_salamin_pi(Calculator& calculator, u64 size, Observer& observer, Checkpoints& checkpoints);

// What the limit on a series' terms allows, to three figures.
u64 max_digits_by(Algorithm algorithm, int base);

// Each step of Brent-Salamin needs the one before it, so that has no use for a team.
inline Factors pi_factors(const SeriesContext& context, Algorithm algorithm, u64 size) {
  if (algorithm != Algorithm::brent_salamin) return series_pi(context, algorithm, size);
  return brent_salamin_pi(context.calculator, size, context.observer, context.checkpoints);
}

}  // namespace pidigits
