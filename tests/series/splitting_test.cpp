#include "series/splitting.hpp"

#include <cmath>
#include <set>

#include "formula/pi.hpp"
#include "series/level_plan.hpp"
#include "series/tree.hpp"
#include "support/reference.hpp"
#include "support/test.hpp"
#include "support/worst_multiplier.hpp"

namespace pidigits::test {
namespace {

mpz_class value_at(const PackedPolynomial& f, u64 k) {
  u64 limbs[kMaxValueLimbs];
  evaluate_polynomial(&f, limbs, kMaxValueLimbs, k, 0);
  mpz_class value;
  mpz_import(value.get_mpz_t(), kMaxValueLimbs, -1, sizeof(u64), 0, 0, limbs);
  return value;
}

struct Exact {
  mpz_class r = 1, q = 1, t = 0, dq = 0, dt = 0;

  // Term by term, from the definition.
  Exact(const Segment& segment, u64 first, u64 last) {
    const SeriesTerms& terms = segment.terms;
    for (u64 k = first; k < last; ++k) {
      const mpz_class q_of_k = value_at(terms.q, k);
      const int sign = segment.alternates() && (k - first) % 2 != 0 ? -1 : 1;
      dt = dt * q_of_k + t * (q_of_k / k);
      dq = dq * q_of_k + q * (q_of_k / k);
      t = t * q_of_k + sign * r * value_at(terms.p, k);
      r *= value_at(terms.r, k);
      q *= q_of_k;
    }
    t = abs(t);
  }
};

mpz_class integer_of(Calculator& calculator, const Limbs& x) { return to_mpz(calculator, x); }

// Whether x/y is within B^-precision of X/Y.
bool ratio_agrees(const mpz_class& x, const mpz_class& y, const mpz_class& exact_x, const mpz_class& exact_y,
                  u64 precision) {
  return (abs(x * exact_y - exact_x * y) << bits_of(precision)) < y * exact_y;
}

// Leaves of a random length, and about every third level dividing.
Levels random_levels(const Calculator& calculator, Numbers& numbers, const Segment& segment, u64 first,
                     u64 last) {
  Levels levels{
      2 * numbers.between(1, terms_that_fit(segment, first, last) / 2), {}, BatchLimits::of(calculator)};
  for (int level = 0; levels.terms(level) < 1000 && !segment.has_constant_r(); ++level)
    levels.dividing[level] = numbers.between(0, 2) == 0;
  return levels;
}

// Returns the bits that were cancelled.
double try_exact_range(Calculator& calculator, Numbers& numbers, const Segment& segment, u64 first,
                       u64 last) {
  const Levels levels = random_levels(calculator, numbers, segment, first, last);
  CAPTURE(first, last, levels.leaf_terms, levels.dividing);
  const PartialSum sum = Splitter(calculator, segment, first, last, levels, true).sum_terms(first, last);
  const Exact exact(segment, first, last);
  const mpz_class factor = exact.q / integer_of(calculator, sum.q);
  REQUIRE(sum.dropped == 0);
  REQUIRE((integer_of(calculator, sum.r) * factor == exact.r));
  REQUIRE((integer_of(calculator, sum.q) * factor == exact.q));
  REQUIRE((integer_of(calculator, sum.t) * factor == exact.t));
  if (segment.terms.harmonic) {
    REQUIRE((integer_of(calculator, sum.dq) == exact.dq));
    REQUIRE((integer_of(calculator, sum.dt) == exact.dt));
  }
  REQUIRE(log2_of(factor) == Approx(sum.cancelled).margin(1e-3));
  const LogBounds q_bits = log2_q(segment, first, last);
  REQUIRE((q_bits.lower <= log2_of(exact.q) && log2_of(exact.q) <= q_bits.upper));
  return sum.cancelled;
}

const Segment& pi_segment(Algorithm algorithm) {
  REQUIRE(series_of(algorithm).segments().size() == 1);
  return series_of(algorithm).segments().front();
}

}  // namespace

TEST_CASE("Any range of pi's terms is summed exactly, but for a common factor of the stated size",
          "[device][series]") {
  Calculator calculator(settings());
  const Segment& segment = pi_segment(GENERATE(Algorithm::chudnovsky, Algorithm::ramanujan));
  Numbers numbers(21);
  double max_cancelled = 0;
  for (int trial = 0; trial < 60; ++trial) {
    const u64 terms = trial < 4 ? trial + 1 : numbers.size(1500);
    const u64 first = trial % 3 == 0 ? 1 : trial % 3 == 1 ? kMaxTerms - terms : numbers.size(kMaxTerms / 2);
    const double cancelled = try_exact_range(calculator, numbers, segment, first, first + terms);
    max_cancelled = std::max(max_cancelled, cancelled / static_cast<double>(terms));
  }
  CHECK(max_cancelled > 5);
}

TEST_CASE("Pi's terms past 2^38 are those of the published formula, and their product is within its bounds",
          "[device][series]") {
  Calculator calculator(settings());
  const Segment& segment = pi_segment(Algorithm::chudnovsky);
  const mpz_class scale = mpz_class(640320) * 640320 * 640320 / 24;
  Numbers numbers(25);
  // The last is where 1e15 digits end.
  for (const u64 middle : {u64{1} << 38, u64{1} << 41, u64{1} << 44, u64{70'513'669'832'437}}) {
    const mpz_class k = mpz_of(middle), r = (2 * k - 1) * (6 * k - 1) * (6 * k - 5);
    CHECK(value_at(segment.terms.r, middle) == r);
    CHECK(value_at(segment.terms.q, middle) == scale * k * k * k);
    CHECK(value_at(segment.terms.p, middle) == (13591409 + 545140134 * k) * r);
    try_exact_range(calculator, numbers, segment, middle - 300, middle + 300);

    const auto terms = static_cast<double>(middle - 1);
    const double bits = terms * log2_of(scale) + 3 * std::lgamma(terms + 1) / std::log(2);
    const LogBounds bounds = log2_q(segment, 1, middle);
    CHECK((bounds.lower < bits && bits < bounds.upper && bounds.upper < 1.0001 * bounds.lower));
  }
}

TEST_CASE("Any range within a segment of a random series is summed exactly too", "[device][series]") {
  Calculator calculator(settings());
  Numbers numbers(23);
  std::set<std::pair<Signs, bool>> kinds;
  const Polynomial k = Polynomial::variable();
  // In these p outweighs r / q, which is rare by chance.
  const Series rare[] = {Series(pow(k, 24), -10, 9), Series(pow(k - 200, 24), k + 1000, -1200)};
  for (int trial = 0; trial < 70; ++trial) {
    const RandomSeries random(numbers);
    CAPTURE(trial, random.p.text(), random.q.text(), random.r.text());
    const Series series = trial < 10 ? rare[trial % 2] : Series(random.p, random.q, random.r);
    for (const Segment& segment : series.segments()) {
      const u64 first =
          segment.first + numbers.size(std::min(segment.last - segment.first, kMaxTerms / 2)) - 1;
      u64 terms = std::min(numbers.between(1, 400), segment.last - first);
      if (segment.terms.signs == kLastPositive && terms > 1) terms -= terms % 2;
      try_exact_range(calculator, numbers, segment, first, first + terms);
      if (terms > 8) kinds.emplace(segment.terms.signs, segment.growing);
    }
  }
  CHECK(kinds.size() == 6);
}

TEST_CASE("The widest values, a constant r and the derivatives are summed exactly too", "[device][series]") {
  Calculator calculator(settings());
  Numbers numbers(24);
  const Polynomial k = Polynomial::variable();
  for (const Series& series :
       {Series(pow(k, 24) * INT64_MAX, pow(k + 1, 24) * INT64_MIN, pow(k, 24) * (INT64_MAX / 2)),
        Series(pow(k, 66) * INT64_MAX, pow(k + 1, 66) * -2, pow(k, 66)), Series(1, k, 1), Series(1, 2, 1),
        Series(250'000, k * k, 250'000, {.harmonic = true})}) {
    for (const Segment& segment : series.segments()) {
      const u64 end = segment.terms.q.degree == kMaxDegree ? u64{1} << 40 : kMaxTerms;
      for (const u64 first : {segment.first, std::min(segment.last, end) - 1 -
                                                 std::min<u64>(segment.last - segment.first - 1, 300)})
        try_exact_range(calculator, numbers, segment, first, std::min(first + 301, segment.last));
    }
  }
}

TEST_CASE("A long series is planned with dividing levels, and a short one without", "[series]") {
  const DeviceInfo card{.device = {DeviceKind::cuda}, .name = "", .multiprocessors = 132};
  const Calculator calculator(CalculatorSettings::of(card, MultiplierChoice::ntt, 1, u64{80} << 30),
                              Calculator::Mode::dry_run);
  const auto dividing_levels = [&](u64 precision) {
    const Segment segment = series_of(Algorithm::chudnovsky).plan(precision).parts.front().segment;
    return plan_levels(calculator, segment, 1, segment.last, precision).dividing.count();
  };
  CHECK(dividing_levels(50'000'000) >= 3);
  CHECK(dividing_levels(50'000) == 0);
}

TEST_CASE("Ranges that are cut to a precision merge to that precision", "[device][series]") {
  Calculator calculator(GENERATE(from_range(best_and_worst())));
  CAPTURE(calculator.settings().multiplier->name());
  const Segment& segment = pi_segment(GENERATE(Algorithm::chudnovsky, Algorithm::ramanujan));
  Numbers numbers(22);
  for (int trial = 0; trial < 30; ++trial) {
    const u64 first = numbers.size(1'000'000'000);
    const u64 middle = first + 2 * numbers.size(400);
    const u64 last = middle + numbers.size(800);
    const u64 precision = numbers.size(2000);
    const bool checked = trial % 4 < 2;
    CAPTURE(first, middle, last, precision, checked);
    const Levels levels = random_levels(calculator, numbers, segment, first, last);
    Splitter splitter(calculator, segment, first, last, levels, checked);
    PartialSum right = splitter.sum_terms(middle, last, precision);
    REQUIRE(std::abs(right.cancelled - cancelled_bits(segment, levels, middle, last, precision)) < 1e-6);
    const double kept = trial % 3 == 0 ? 0 : std::max(right.cancelled - 1, 0.0);
    if (trial % 2 == 0) right = standard_sum(calculator, segment, std::move(right), precision, kept, checked);
    const PartialSum sum =
        splitter.merge(splitter.sum_terms(first, middle, precision), std::move(right), precision);
    const Exact exact(segment, first, last);
    const mpz_class q = integer_of(calculator, sum.q);
    REQUIRE(ratio_agrees(integer_of(calculator, sum.t), q, exact.t, exact.q, precision));
    REQUIRE(ratio_agrees(integer_of(calculator, sum.r), q, exact.r, exact.q, precision));
  }
}

}  // namespace pidigits::test
