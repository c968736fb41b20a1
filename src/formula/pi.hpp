// The formulas for pi. They work in fixed point and unchecked, as far as their last products, whose factors
// are all irrational. A fault in one spreads through all the lower bits of pi, where BBP finds it. A fault in
// those products themselves need not, so they are checked by residues.
#pragma once

#include "bigint/real/real.hpp"
#include "formula/algorithm.hpp"
#include "series/ranges.hpp"
#include "series/series.hpp"

namespace pidigits {

// The low limbs of a fixed-point pi that its error may reach, and the bits of those that it does.
inline constexpr u64 kErrorLimbs = 2;
inline constexpr i64 kPiErrorBits = bits_of(kErrorLimbs) - 16;

// Fixed-point numbers with pi = x y (1 + residual / 2), to within 2^kPiErrorBits ulps of x. The residual is
// as in fixed::RootEstimate, or empty. With it y has half the length, which makes the products shorter.
struct Factors {
  Buffer x, y, residual{};
};

// The terms after the first, of Chudnovsky's or Ramanujan's series.
const Series& series_of(Algorithm algorithm);

// x has `size` limbs, at least fixed::kMinSize.
Factors pi_factors(const SeriesContext& context, Algorithm algorithm, u64 size);
Factors brent_salamin_pi(Calculator& calculator, u64 size, Observer& observer, Checkpoints& checkpoints);

// Fixed-point, with at least the limbs of x. It remains to be confirmed.
SealedBuffer multiply_out(Calculator& calculator, Factors factors);

// Pi from that product, for an x of `size` limbs.
Real pi_from_product(const RealArithmetic& reals, const Sealed& product, u64 size);
Real compute_pi(const SeriesContext& context, Algorithm algorithm, const RealArithmetic& reals, u64 size);

}  // namespace pidigits
