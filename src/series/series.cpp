#include "series/series.hpp"

#include <fmt/format.h>

#include <cmath>
#include <set>

#include "bigint/real/real.hpp"
#include "platform/error.hpp"

namespace pidigits {
namespace {

// Segments reach this far. A bound on the tail covers the terms beyond.
constexpr u64 kFarTerm = u64{1} << 62;

[[noreturn]] void refuse_length() { throw LimitError("the series would need more than 2^50 terms"); }

// Where f(k) >= 0 begins or ceases to hold.
std::vector<mpz_class> turning_points(const Polynomial& f) { return sign_changes(2 * f + 1, 1); }

LinearFactors linear_factors_of(const Polynomial& f) {
  constexpr u32 kMaxSlope = 1 << 16;  // a larger one is taken for no linear factor, which is always safe
  LinearFactors factors{.twos = f.degree() < 0 ? 0 : mpz_scan1(f.content().get_mpz_t(), 0)};
  for (const mpz_class& slope : linear_factor_slopes(f)) {
    if (slope <= kMaxSlope) factors.slopes.at(factors.count++) = static_cast<u32>(low_limb(slope));
  }
  return factors;
}

// Cuts the terms [1, end) wherever something that a Segment promises would change.
std::set<u64> segment_ends(const Polynomial& p, const Polynomial& q, const Polynomial& r, u64 end) {
  std::set<u64> ends{end};
  const auto cut_at = [&](const std::vector<mpz_class>& points) {
    for (const mpz_class& k : points) {
      if (k < mpz_of(end)) ends.insert(low_limb(k));
    }
  };
  for (const Polynomial& f : {q, r}) {
    cut_at(sign_changes(f, 1));
    cut_at(turning_points(f.shifted(1) - f));
    cut_at(turning_points(f * f.shifted(2) - pow(f.shifted(1), 2)));
  }
  cut_at(turning_points(p));
  cut_at(turning_points(q * q - r * r));
  cut_at(turning_points(p * q.shifted(1) + r * p.shifted(1)));  // the sign of two neighbouring terms together
  return ends;
}

// Fills in what follows from the signs at the segment's first term.
void settle_signs(Segment& segment, const Polynomial& p, const Polynomial& q, const Polynomial& r) {
  const mpz_class k = mpz_of(segment.first);
  const auto sign_of = [&](const Polynomial& f) { return f(k) < 0 ? -1 : 1; };
  segment.terms.p = (sign_of(p) * p).packed();
  segment.terms.q = (sign_of(q) * q).packed();
  segment.terms.r = (sign_of(r) * r).packed();
  segment.growing = abs(r(k)) > abs(q(k));
  const auto falls = [&](const Polynomial& f) { return abs(f(mpz_of(segment.last - 1))) < abs(f(k)); };
  segment.lengthening = !falls(q) && !falls(r);
  segment.starts_negative = sign_of(p) != sign_of(q);
  const bool first_outweighs = sign_of(p * q.shifted(1) + r * p.shifted(1)) == sign_of(p) * sign_of(q);
  segment.terms.signs = sign_of(r) == sign_of(q) ? kAllPositive
                        : first_outweighs        ? kFirstPositive
                                                 : kLastPositive;
}

}  // namespace

Series::Series(const Polynomial& p, const Polynomial& q, const Polynomial& r, Options options) {
  if (const int degree = std::max({p.degree(), q.degree(), r.degree()}); degree > kMaxDegree)
    throw InputError(fmt::format("the series has the degree {}, and the limit is {}", degree, kMaxDegree));
  mpz_class end = mpz_of(options.end);
  if (const mpz_class zero = first_zero(r); zero != 0 && (end == 0 || zero < end)) end = zero + 1;
  if (const mpz_class pole = first_zero(q); pole != 0 && (end == 0 || pole < end))
    throw InputError(fmt::format("the series has a pole: Q is zero at k = {}", pole.get_str()));

  Segment segment;
  segment.terms.harmonic = options.harmonic;
  segment.tolerance = 0x1p-8;
  finite_ = end != 0 && end <= mpz_of(kFarTerm);
  if (finite_) {
    log2_settled_ = log2_of(end);
  } else {
    // The ratio r / q tends to limit / lead, and from some term on it is below the mean of that and 1.
    const mpz_class lead = abs(q.leading());
    const mpz_class limit = r.degree() < q.degree() ? mpz_class(0) : abs(r.leading());
    if (r.degree() > q.degree() || limit > lead) throw InputError("the series diverges: R outgrows Q");
    if (limit == lead) throw InputError("the series diverges, or converges too slowly: R / Q tends to 1");
    const Polynomial margin = pow(mpz_class(lead + limit) * q, 2) - pow(mpz_class(2 * lead) * r, 2);
    for (const mpz_class& k : turning_points(margin)) log2_settled_ = log2_of(k);
    if (const auto turns = turning_points(q * q - r * r); !turns.empty() && turns.back() >= mpz_of(kFarTerm))
      refuse_length();
    // The sum of (1 + j)^d x^j is at most d! / (1 - x)^(d + 1), and d! <= d^d.
    const double log2_gap = log2_of(lead - limit) - log2_of(2 * lead);
    const int degree = std::max(p.degree(), 1);
    log2_geometric_ = degree * std::log2(degree) - (degree + 1) * log2_gap;
    segment.tolerance = std::min(segment.tolerance, std::exp2(log2_gap - 5));
  }

  segment.q_factors = linear_factors_of(q);
  segment.r_factors = linear_factors_of(r);
  for (const u64 last : segment_ends(p, q, r, finite_ ? low_limb(end) : kFarTerm)) {
    segment.first = std::exchange(segment.last, last);
    settle_signs(segment, p, q, r);
    segments_.push_back(segment);
    ratios_.push_back(log2_ratio(segment, segment.first, segment.last));
  }
}

// Every term from `last` on is at most |p| times the highest product of r / q that is still to come.
double Series::log2_tail(u64 last) const {
  if (finite_ && last == segments_.back().last) return -HUGE_VAL;
  double level = 0;
  double highest = -HUGE_VAL;
  for (std::size_t i = 0; i < segments_.size(); level += ratios_[i++].upper) {
    const Segment& segment = segments_[i];
    if (segment.last <= last) continue;
    const u64 from = std::max(segment.first, last);
    highest = std::max(
        highest, level + (segment.growing ? ratios_[i] : log2_ratio(segment, segment.first, from)).upper);
  }
  const double log2_reach = std::max(log2_settled_, std::log2(static_cast<double>(last)));
  const SeriesTerms& terms = segments_.front().terms;
  return highest + log2_up_to(terms.p, log2_reach) + log2_sum({log2_reach, log2_geometric_}) +
         (terms.harmonic ? kHarmonicBits : 0);
}

// A cut segment keeps an even number of terms, so that its saved sums can be extended by a run that cuts it
// later. Where the last term decides the sign, a merge needs an even number of terms on its right too.
std::vector<Segment> Series::segments_before(u64 last) const {
  std::vector<Segment> before;
  for (Segment segment : segments_) {
    if (segment.first >= last) break;
    segment.last = std::min(segment.last, last + (last - segment.first) % 2);
    if (const u64 count = segment.last - segment.first;
        segment.terms.signs == kLastPositive && count % 2 != 0 && count > 1) {
      before.push_back(segment);
      segment.first = --before.back().last;
    }
    before.push_back(segment);
  }
  return before;
}

SeriesPlan Series::plan(u64 precision) const {
  double peak = 0;
  double level = 0;
  for (const LogBounds& ratio : ratios_) peak = std::max(peak, level += ratio.lower);
  const double wanted = peak - static_cast<double>(bits_of(precision));
  u64 too_few = 1;
  u64 enough = std::min(kMaxTerms, segments_.back().last);
  if (log2_tail(enough) > wanted) refuse_length();
  for (u64 trial = 2; enough - too_few > 1 + enough / 4096;
       trial = std::min(4 * too_few, (too_few + enough) / 2))
    (log2_tail(trial) > wanted ? too_few : enough) = trial;

  const SeriesTerms& terms = segments_.front().terms;
  const double log2_count = std::log2(static_cast<double>(enough));
  SeriesPlan plan{{},
                  log2_count + log2_up_to(terms.p, log2_count) + (terms.harmonic ? 3 * kHarmonicBits : 0),
                  log2_tail(enough)};
  std::vector<double> ratios;
  for (const Segment& segment : segments_before(enough)) {
    value_widths(segment, segment.first, segment.last);
    plan.parts.push_back({segment, 0});
    ratios.push_back(log2_ratio(segment, segment.first, segment.last).upper);
  }
  // A part's errors are scaled by the product of r / q before it or within it, and by any rise after it.
  std::vector<double> rises(ratios.size());
  for (std::size_t i = ratios.size() - 1; i-- > 0;) rises[i] = std::max(ratios[i + 1] + rises[i + 1], 0.0);
  level = 0;
  for (std::size_t i = 0; i < ratios.size(); level += ratios[i++]) {
    const double bits = level + std::max(ratios[i], 0.0) + rises[i] + plan.log2_weight - wanted;
    plan.parts[i].precision = static_cast<u64>(std::max(bits, 0.0) / kLimbBits) + 1;
  }
  return plan;
}

}  // namespace pidigits
