#include "series/splitting.hpp"

#include "formula/pi.hpp"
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

}  // namespace

TEST_CASE("Any range of terms is summed exactly", "[device][series]") {
  CalculatorSettings with_leaves = settings();
  with_leaves.traits.leaf_limbs = kSeriesLeafLimbs / GENERATE(1, 2);
  Calculator calculator(with_leaves);
  const Series series = GENERATE(kChudnovsky.series, kRamanujan.series);
  Numbers numbers(21);
  for (int trial = 0; trial < 60; ++trial) {
    const u64 terms = trial < 4 ? trial + 1 : numbers.size(1500);
    const u64 first = trial % 3 == 0 ? 1 : trial % 3 == 1 ? kMostTerms - terms : numbers.size(kMostTerms / 2);
    CAPTURE(with_leaves.traits.leaf_limbs, series.scale, first, terms);
    const PartialSum sum = sum_terms(calculator, series, first, first + terms);
    const Exact exact(series, first, first + terms);
    REQUIRE(sum.dropped == 0);
    REQUIRE(to_mpz(calculator, sum.p) == exact.p);
    REQUIRE(to_mpz(calculator, sum.q) == exact.q);
    REQUIRE(to_mpz(calculator, sum.t) == exact.t);
  }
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
    const PartialSum sum = merge(calculator, series, sum_terms(calculator, series, first, middle, precision),
                                 sum_terms(calculator, series, middle, last, precision), precision);
    const Exact exact(series, first, last);
    const Mpz q = to_mpz(calculator, sum.q);
    REQUIRE(ratio_agrees(to_mpz(calculator, sum.t), q, exact.t, exact.q, precision));
    REQUIRE(ratio_agrees(to_mpz(calculator, sum.p), q, exact.p, exact.q, precision));
  }
}

}  // namespace pidigits::test
