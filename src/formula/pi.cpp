// Pi by the series of the Chudnovskys (1988) or of Ramanujan (1914), which gain 14 and 8 digits a term. With
// binary splitting n bits cost O(M(n) log^2 n), where M(n) is the cost of a product.
//
// The whole series is its first term a, and T/Q for the terms from 1 on, so
//   pi = Q / (a Q +- T)  times  numerator / sqrt(radicand).
#include "formula/pi.hpp"

#include <cmath>

#include "bigint/integer/fixed.hpp"

namespace pidigits {
namespace {

struct SeriesFormula {
  Series series;
  i64 first_term;
  double bits_per_term;
  u64 numerator;
  u64 radicand;
};

// The series whose terms are (first_term + slope k) times the product of r(j) / (scale j^3) up to j = k.
SeriesFormula series_formula(i64 first_term, i64 slope, const Polynomial& r, i64 scale, u64 numerator,
                             u64 radicand) {
  const Polynomial k = Polynomial::variable();
  return {Series((first_term + slope * k) * r, scale * pow(k, 3), r), first_term,
          std::log2(std::abs(static_cast<double>(scale)) / r.leading().get_d()), numerator, radicand};
}

// D. and G. Chudnovsky's series (1988) gives 14.18 digits a term, and Ramanujan's (1914) 7.98.
const SeriesFormula& formula_of(Algorithm algorithm) {
  const Polynomial k = Polynomial::variable();
  if (algorithm == Algorithm::ramanujan) {
    static const SeriesFormula kRamanujan = series_formula(
        1103, 26390, (2 * k - 1) * (4 * k - 1) * (4 * k - 3), i64{396} * 396 * 396 * 396 / 8, 9801, 8);
    return kRamanujan;
  }
  static const SeriesFormula kChudnovsky =
      series_formula(13591409, 545140134, (2 * k - 1) * (6 * k - 1) * (6 * k - 5),
                     -i64{640320} * 640320 * 640320 / 24, u64{426880} * 10005, 10005);
  return kChudnovsky;
}

// Saved ranges end where this says, so it must stay as it is.
u64 terms_for(const SeriesFormula& formula, u64 size) {
  return static_cast<u64>(static_cast<double>(bits_of(size + 1)) / formula.bits_per_term) + 2;
}

// numerator / sqrt(radicand)
fixed::RootEstimate root_factor(const SeriesContext& context, const SeriesFormula& formula, u64 size) {
  Calculator& calculator = context.calculator;
  context.observer.enter(Phase::square_root);
  fixed::RootEstimate root =
      fixed::estimate_inverse_square_root(calculator, fixed::constant(calculator, formula.radicand, 1), size);
  calculator.combine({root.estimate, {root.estimate, static_cast<i64>(formula.numerator)}});
  context.observer.produced(root.estimate);
  return root;
}

// Ranks lose time by sharing a product. So rank 0 takes the root alone, and fewer terms for it, where it has
// the time and the room. `root` stays empty otherwise.
PartialSum sum_beside_root(const SeriesContext& context, const SeriesFormula& formula, TermRange range,
                           fixed::RootEstimate& root) {
  constexpr double kShareOfRoot = 0.042;  // in the time of both
  constexpr double kDearerStart = 0.07;   // the first terms need the most precision
  constexpr u64 kRoomOfRoot = 7;          // over its size
  Calculator& calculator = context.calculator;
  if (const double busy = kShareOfRoot * range.ranks + kDearerStart;
      range.ranks > 1 && busy < 0.8 &&
      calculator.memory().device_arena().room() >= kRoomOfRoot * range.precision)
    range.busy = busy;
  return sum_range(context, range, [&] {
    root = {calculator.allocate(fixed::half_size(range.precision)),
            calculator.allocate(fixed::residual_size(range.precision))};
    const Memory::DeviceOnly alone(calculator.memory());
    const fixed::RootEstimate own = root_factor(context, formula, range.precision);
    calculator.copy(root.estimate, own.estimate);
    calculator.copy(root.residual, own.residual);
    context.observer.enter(Phase::series);
  });
}

Buffer inverse_sum(const SeriesContext& context, const SeriesFormula& formula, u64 size,
                   fixed::RootEstimate& root) {
  auto& [calculator, observer, checkpoints, team] = context;
  if (const auto saved = checkpoints.found(Milestone::quotient); !saved.empty()) {
    return std::move(checkpoints.load<1>(saved.front())[0]);
  }
  const u64 last = terms_for(formula, size);
  observer.enter(Phase::series);
  const Segment& segment = formula.series.segments().front();  // there is no other
  PartialSum sum = sum_beside_root(context, formula, {segment, 1, last, size, 0, context.ranks()}, root);
  observer.produced(sum.t.top(size));

  observer.enter(Phase::division);
  // The power of two that brings a Q near 1.
  const u64 below_top = Sizes(segment, 1, last, sum.cancelled).min_q - sum.dropped - 2;
  const i64 q_bits =
      bits_of(below_top) + static_cast<i64>(calculator.backend().bit_length(sum.q.from(below_top)));
  const i64 shift = bits_of(size - 1) - q_bits - std::llround(std::log2(formula.first_term));
  Buffer q = calculator.allocate(size);
  calculator.combine({q, {sum.q, 1, shift}});
  sum.q = {};
  Buffer divisor = calculator.allocate(size);
  calculator.combine({divisor, {q, formula.first_term}, {sum.t, segment.starts_negative ? -1 : 1, shift}});
  sum = {};
  calculator.compact({&q, &divisor});
  Buffer quotient = fixed::divide(calculator, q, divisor, size);
  observer.produced(quotient);
  if (checkpoints.due()) checkpoints.save({Milestone::quotient}, {quotient});
  return quotient;
}

}  // namespace

const Series& series_of(Algorithm algorithm) { return formula_of(algorithm).series; }

// Each step of Brent-Salamin needs the one before it, so that has no use for a team.
Factors pi_factors(const SeriesContext& context, Algorithm algorithm, u64 size) {
  Calculator& calculator = context.calculator;
  if (algorithm == Algorithm::brent_salamin)
    return brent_salamin_pi(calculator, size, context.observer, context.checkpoints);
  const SeriesFormula& formula = formula_of(algorithm);
  fixed::RootEstimate root;
  Buffer quotient = inverse_sum(context, formula, size, root);
  calculator.compact({&quotient});
  if (root.estimate.size == 0) root = root_factor(context, formula, size);
  return {std::move(quotient), std::move(root.estimate), std::move(root.residual)};
}

SealedBuffer multiply_out(Calculator& calculator, Factors factors) {
  const Checker checker(calculator);
  auto& [x, y, residual] = factors;
  const u64 size = x.size;
  calculator.compact({&x, &y, &residual});
  SealedBuffer product = checker.multiply(checker.seal(x), checker.seal(y), size + y.size - 1);
  x = {};
  y = {};
  if (residual.size == 0) return product;

  const Sealed kept = checker.top(product, size);
  const Sealed leading = checker.top(kept, residual.size + 1);
  const SealedBuffer step = checker.multiply(leading, checker.seal(residual), leading.size + residual.size);
  residual = {};
  const i64 shift = -bits_of(leading.size - 1) - 1;
  calculator.combine({kept, {kept}, {step, 1, shift}});
  product.keep(kept);
  product.residue = kept.residue + checker.shifted(step, shift);
  return product;
}

// The bound is no lower than that of a product of reals. A formula's size follows from it, and saved pieces
// are found by that size.
Real pi_from_product(const RealArithmetic& reals, const Sealed& product, u64 size) {
  constexpr i64 kMinErrorBits = 43;
  const i64 log2_error =
      std::max(kPiErrorBits - bits_of(size - 1), kMinErrorBits - bits_of(reals.size() - 1));
  return reals.from_limbs(product, -bits_of(product.size - 1)).widened(static_cast<double>(log2_error));
}

Real compute_pi(const SeriesContext& context, Algorithm algorithm, const RealArithmetic& reals, u64 size) {
  Factors factors = pi_factors(context, algorithm, size);
  context.observer.enter(Phase::last_product);
  return pi_from_product(reals, multiply_out(context.calculator, std::move(factors)), size);
}

}  // namespace pidigits
