// Only ratios matter, so a part's Q counts as exact, and T and R carry the errors. Splitter::sum_terms bounds
// them.
#include "series/sum.hpp"

namespace pidigits {
namespace {

struct PartSums {
  Real r, q, t, dq, dt;
  double log2_error;  // of T / Q and its derivative
};

PartSums sum_part(const SeriesContext& context, const SeriesPlan& plan, const SeriesPlan::Part& part,
                  const RealArithmetic& reals) {
  const Segment& segment = part.segment;
  context.observer.enter(Phase::series);
  PartialSum sum = sum_range(context, {segment, segment.first, segment.last, part.precision, 0,
                                       context.ranks(), context.calculator.checks().enabled});
  if (!sum.residues.conclusive) throw InconclusiveError("residues cannot check this series");
  context.observer.produced(sum.t.top(reals.size()));
  const auto take = [&](std::size_t index) {
    return reals.from_limbs({std::exchange(sum.*kSumNumbers[index], {}), sum.residues.numbers[index]}, 0);
  };
  PartSums sums{take(0), take(1), take(2), {}, {}, 0};
  if (segment.terms.harmonic) {
    sums.dq = take(3);
    sums.dt = take(4);
  }
  const double log2_r_error =
      std::max(sums.q.log2_upper(), sums.r.log2_upper()) - static_cast<double>(bits_of(part.precision));
  sums.log2_error = log2_r_error + plan.log2_weight - static_cast<double>(sums.q.exponent);
  sums.r = sums.r.widened(log2_r_error);
  const bool odd = (segment.last - segment.first) % 2 != 0;
  sums.r.negative = segment.alternates() && odd;
  sums.t.negative = segment.starts_negative != (segment.terms.signs == kLastPositive && !odd);
  return sums;
}

RealArithmetic arithmetic_for(const SeriesContext& context, const SeriesPlan& plan) {
  u64 precision = 0;
  for (const SeriesPlan::Part& part : plan.parts) precision = std::max(precision, part.precision);
  return {context.calculator, precision + 2};
}

}  // namespace

// From the last part back, by Horner's rule, so that there is one division.
Real sum_series(const SeriesContext& context, const Series& series, u64 size) {
  const SeriesPlan plan = series.plan(size);
  const RealArithmetic reals = arithmetic_for(context, plan);
  Real t, q;
  for (auto part = plan.parts.rbegin(); part != plan.parts.rend(); ++part) {
    const PartSums head = sum_part(context, plan, *part, reals);
    const Real head_t = head.t.widened(head.log2_error + static_cast<double>(head.q.exponent + 1));
    t = q.mantissa ? reals.add(reals.multiply(head_t, q), reals.multiply(head.r, t)) : head_t;
    q = q.mantissa ? reals.multiply(head.q, q) : head.q;
  }
  context.observer.enter(Phase::division);
  return reals.divide(t, q).widened(plan.log2_tail);
}

// Within a part the derivative of T / Q gives the weighted sum, with weights that start afresh, and Q' / Q is
// the last weight. That alone is only as precise as the part's last terms are.
HarmonicSums sum_harmonic_series(const SeriesContext& context, const Series& series, u64 size) {
  const SeriesPlan plan = series.plan(size);
  const RealArithmetic reals = arithmetic_for(context, plan);
  HarmonicSums rest;
  for (auto part = plan.parts.rbegin(); part != plan.parts.rend(); ++part) {
    PartSums head = sum_part(context, plan, *part, reals);
    context.observer.enter(Phase::division);
    const Real inverse = reals.divide(reals.integer(1), std::exchange(head.q, {}));
    const auto over_q = [&](Real& number) { return reals.multiply(std::exchange(number, {}), inverse); };
    const Real weight = over_q(head.dq);
    HarmonicSums sums{over_q(head.t), {}};
    sums.weighted =
        reals.subtract(reals.multiply(sums.plain, weight), over_q(head.dt)).widened(head.log2_error);
    sums.plain = sums.plain.widened(head.log2_error);
    if (rest.plain.mantissa) {
      const Segment& segment = part->segment;
      const u64 min_precision = precision_after(segment, segment.first, segment.last, part->precision);
      const Real offset = weight.widened(kHarmonicBits - static_cast<double>(bits_of(min_precision)));
      const Real ratio = over_q(head.r);
      rest.weighted = reals.add(rest.weighted, reals.multiply(offset, rest.plain));
      sums.weighted = reals.add(sums.weighted, reals.multiply(ratio, rest.weighted));
      sums.plain = reals.add(sums.plain, reals.multiply(ratio, rest.plain));
    }
    rest = std::move(sums);
  }
  return {rest.plain.widened(plan.log2_tail), rest.weighted.widened(plan.log2_tail)};
}

}  // namespace pidigits
