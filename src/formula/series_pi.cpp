// The whole series is a(0) -+ T/Q for the terms from 1 on, so
//   pi = Q / (a(0) Q -+ T)  times  numerator / sqrt(radicand).
#include <cmath>

#include "bigint/real/fixed.hpp"
#include "formula/pi.hpp"
#include "platform/error.hpp"
#include "series/ranges.hpp"

namespace pidigits {
namespace {

Buffer inverse_sum(Calculator& calculator, const Series& series, u64 size, Observer& observer,
                   Checkpoints& checkpoints, SeriesTeam* team) {
  if (const auto saved = checkpoints.found(Stage::quotient); !saved.empty()) {
    return std::move(checkpoints.load<1>(saved.front())[0]);
  }
  const u64 last = terms_for(series, size);
  if (last > kMostTerms) throw ResourceError("the series would need more than 2^34 terms");
  observer.enter(Phase::series);
  PartialSum sum = sum_share(calculator, {series, 1, last, size, 0, team != nullptr ? team->size() : 1}, team,
                             checkpoints, observer);
  observer.produced(sum.t.top(size));

  observer.enter(Phase::division);
  // The power of two that brings a(0) Q near 1.
  const i64 shift = bits_of(size - 1 + sum.dropped) -
                    std::llround(log2_q(series, 1, last) - sum.cancelled + std::log2(series.a(0)));
  const Buffer q = calculator.allocate(size);
  calculator.combine({q, {sum.q, 1, shift}});
  sum.q = {};
  const Buffer divisor = calculator.allocate(size);
  calculator.combine({divisor, {q, series.a.offset}, {sum.t, series.alternating ? -1 : 1, shift}});
  sum = {};
  Buffer quotient = fixed::divide(calculator, q, divisor, size);
  observer.produced(quotient);
  if (checkpoints.due()) checkpoints.save({Stage::quotient}, {quotient});
  return quotient;
}

}  // namespace

u64 most_digits_by(Algorithm algorithm, int base) {
  if (algorithm == Algorithm::brent_salamin) return UINT64_MAX;
  constexpr u64 kUnit = 1'000'000'000;
  const double bits = bits_per_term(series_of(algorithm).series) * static_cast<double>(kMostTerms);
  return static_cast<u64>(bits / std::log2(base)) / kUnit * kUnit;
}

Factors series_pi(Calculator& calculator, const SeriesFormula& formula, u64 size, Observer& observer,
                  Checkpoints& checkpoints, SeriesTeam* team) {
  Buffer quotient = inverse_sum(calculator, formula.series, size, observer, checkpoints, team);
  observer.enter(Phase::square_root);
  Buffer root =
      fixed::inverse_square_root(calculator, fixed::constant(calculator, formula.radicand, 1), size);
  calculator.combine({root, {root, static_cast<i64>(formula.numerator)}});
  observer.produced(root);
  return {std::move(quotient), std::move(root)};
}

}  // namespace pidigits
