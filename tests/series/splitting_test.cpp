#include "series/splitting.hpp"

#include <cmath>

#include "formula/pi.hpp"
#include "series/level_plan.hpp"
#include "support/numbers.hpp"
#include "support/test.hpp"
#include "support/worst_multiplier.hpp"

namespace pidigits::test {
namespace {

struct Exact {
  Mpz p{1}, q{1}, t{0};

  // Term by term, from the definition.
  Exact(const Series& series, u64 first, u64 last) {
    for (u64 k = first; k < last; ++k) {
      const Mpz q_of_k = Mpz(series.scale) * Mpz(k) * Mpz(k) * Mpz(k);
      p = p * (Mpz(series.p[0](k)) * Mpz(series.p[1](k)) * Mpz(series.p[2](k)));
      q = q * q_of_k;
      const Mpz term = Mpz(series.a(k)) * p;
      t = series.alternating && (k - first) % 2 != 0 ? t * q_of_k - term : t * q_of_k + term;
    }
  }
};

// Whether x/y is within B^-precision of X/Y.
bool ratio_agrees(const Mpz& x, const Mpz& y, const Mpz& exact_x, const Mpz& exact_y, u64 precision) {
  return mpz_cmpabs(shifted(x * exact_y - exact_x * y, bits_of(precision)), y * exact_y) < 0;
}

double log2_of(const Mpz& x) {
  long exponent = 0;
  const double mantissa = mpz_get_d_2exp(&exponent, x);
  return std::log2(mantissa) + static_cast<double>(exponent);
}

// Leaves of a random length, and about every third level dividing.
Levels random_levels(Numbers& numbers, const Series& series, u64 last, u64 leaf_limbs = kSeriesLeafLimbs) {
  Levels levels{2 * numbers.between(1, terms_that_fit(series, last, leaf_limbs) / 2), {}};
  for (int level = 0; levels.terms(level) < 1000; ++level)
    levels.dividing[level] = numbers.between(0, 2) == 0;
  return levels;
}

}  // namespace

TEST_CASE("Any range of terms is summed exactly, but for a common factor of the stated size",
          "[device][series]") {
  Calculator calculator(settings());
  const u64 leaf_limbs = kSeriesLeafLimbs / GENERATE(1, 2);
  const Series series = GENERATE(kChudnovsky.series, kRamanujan.series);
  Numbers numbers(21);
  double most_cancelled = 0;
  for (int trial = 0; trial < 60; ++trial) {
    const u64 terms = trial < 4 ? trial + 1 : numbers.size(1500);
    const u64 first = trial % 3 == 0 ? 1 : trial % 3 == 1 ? kMostTerms - terms : numbers.size(kMostTerms / 2);
    const u64 last = first + terms;
    const Levels levels = random_levels(numbers, series, last, leaf_limbs);
    CAPTURE(series.scale, first, terms, levels.leaf_terms, levels.dividing);
    const PartialSum sum = Splitter(calculator, series, last, levels).sum_terms(first, last);
    const Exact exact(series, first, last);
    Mpz factor;
    mpz_tdiv_q(factor, exact.q, to_mpz(calculator, sum.q));
    REQUIRE(sum.dropped == 0);
    REQUIRE(to_mpz(calculator, sum.p) * factor == exact.p);
    REQUIRE(to_mpz(calculator, sum.q) * factor == exact.q);
    REQUIRE(to_mpz(calculator, sum.t) * factor == exact.t);
    REQUIRE(log2_of(factor) == Approx(sum.cancelled).margin(1e-3));
    most_cancelled = std::max(most_cancelled, sum.cancelled / static_cast<double>(terms));
  }
  CHECK(most_cancelled > 5);
}

TEST_CASE("A long series is planned with dividing levels, and a short one without", "[series]") {
  const DeviceInfo card{.device = {DeviceKind::cuda}, .name = "", .multiprocessors = 132};
  const Calculator calculator(CalculatorSettings::of(card, MultiplierChoice::ntt, 1, u64{80} << 30),
                              Calculator::Mode::rehearsal);
  const auto dividing_levels = [&](u64 precision) {
    const Series series = kChudnovsky.series;
    return plan_levels(calculator, series, 1, terms_for(series, precision), precision).dividing.count();
  };
  CHECK(dividing_levels(50'000'000) >= 3);
  CHECK(dividing_levels(50'000) == 0);
}

TEST_CASE("A card with little shared memory gets smaller leaves", "[series]") {
  const auto leaf_limbs = [](u64 kibibytes) {
    const DeviceInfo card{.device = {DeviceKind::cuda}, .name = "", .shared_memory = kibibytes << 10};
    return BackendTraits::of(card, 1).leaf_limbs;
  };
  REQUIRE(leaf_limbs(100) == 32);
  REQUIRE(leaf_limbs(164) == 64);
}

TEST_CASE("Ranges that are cut to a precision merge to that precision", "[device][series]") {
  Calculator calculator(GENERATE(from_range(best_and_worst())));
  CAPTURE(calculator.settings().multiplier->name());
  const Series series = GENERATE(kChudnovsky.series, kRamanujan.series);
  Numbers numbers(22);
  for (int trial = 0; trial < 30; ++trial) {
    const u64 first = numbers.size(1'000'000'000);
    const u64 middle = first + 2 * numbers.size(400);
    const u64 last = middle + numbers.size(800);
    const u64 precision = numbers.size(2000);
    CAPTURE(series.scale, first, middle, last, precision);
    Splitter splitter(calculator, series, last, random_levels(numbers, series, last));
    PartialSum right = splitter.sum_terms(middle, last, precision);
    if (trial % 2 == 0) right = standard_sum(calculator, series, std::move(right), precision);
    const PartialSum sum = splitter.merge(splitter.sum_terms(first, middle, precision), right, precision);
    const Exact exact(series, first, last);
    const Mpz q = to_mpz(calculator, sum.q);
    REQUIRE(ratio_agrees(to_mpz(calculator, sum.t), q, exact.t, exact.q, precision));
    REQUIRE(ratio_agrees(to_mpz(calculator, sum.p), q, exact.p, exact.q, precision));
  }
}

}  // namespace pidigits::test
