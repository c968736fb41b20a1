// The formulas for pi. They work in fixed point and unchecked, as far as their last product, whose factors
// are both irrational. A fault in either spreads through all the lower bits of that product, where BBP finds
// it. A fault in the last product itself need not, so that is checked by residues.
#pragma once

#include "bigint/real/real.hpp"
#include "formula/algorithm.hpp"
#include "series/ranges.hpp"
#include "series/series.hpp"

namespace pidigits {

// The low limbs of a fixed-point pi that its error may reach, and the bits of those that it does.
inline constexpr u64 kErrorLimbs = 2;
inline constexpr i64 kPiErrorBits = bits_of(kErrorLimbs) - 16;

// Fixed-point numbers whose product is pi, to within 2^kPiErrorBits of their ulps.
struct Factors {
  Buffer x, y;
};

// The terms after the first, of Chudnovsky's or Ramanujan's series.
const Series& series_of(Algorithm algorithm);

// Both return `size` limbs, at least fixed::kMinSize.
Factors pi_factors(const SeriesContext& context, Algorithm algorithm, u64 size);
Factors brent_salamin_pi(Calculator& calculator, u64 size, Observer& observer, Checkpoints& checkpoints);

// Pi from a sealed fixed-point product of factors that had `size` limbs.
Real pi_from_product(const RealArithmetic& reals, const Sealed& product, u64 size);
Real compute_pi(const SeriesContext& context, Algorithm algorithm, const RealArithmetic& reals, u64 size);

}  // namespace pidigits
