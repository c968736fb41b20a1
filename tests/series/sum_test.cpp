#include "series/sum.hpp"

#include "support/reference.hpp"
#include "support/worst_multiplier.hpp"

namespace pidigits::test {
namespace {

struct TermByTerm {
  Reference plain{0}, weighted{0};
  double log2_peak = 0;  // of the products of r / q

  // Random series have settled by term 2000.
  TermByTerm(const Polynomial& p, const Polynomial& q, const Polynomial& r, double bits, bool with_weights) {
    Reference scale(1), harmonic(0);
    for (int k = 1; k < 2000 || scale.log2() > -bits; ++k) {
      scale = Reference::of(mpfr_div_z, scale, q(k).get_mpz_t());
      const Reference term = Reference::of(mpfr_mul_z, scale, p(k).get_mpz_t());
      plain = Reference::of(mpfr_add, plain, term);
      if (with_weights) {
        harmonic = Reference::of(mpfr_add, harmonic, Reference(mpq_class(1, k)));
        weighted = Reference::of(mpfr_fma, term, harmonic, weighted);
      }
      scale = Reference::of(mpfr_mul_z, scale, r(k).get_mpz_t());
      log2_peak = std::max(log2_peak, scale.log2());
    }
  }
};

template <class Sum>
auto alone(Calculator& calculator, Sum sum, const Series& series, u64 size) {
  Observer nobody;
  Checkpoints none(nullptr, size, calculator, nobody);
  calculator.checks().enabled = size % 2 == 0;
  return sum({calculator, nobody, none, nullptr}, series, size);
}

}  // namespace

TEST_CASE("Sign changes and linear factors are found exactly", "[series]") {
  const Polynomial k = Polynomial::variable();
  const mpz_class distant("100000000000000000000000");
  const Polynomial f =
      -12 * pow(k - 7, 2) * (2 * k - 21) * (k * k + 1) * k * (k - distant) * pow(6 * k + 5, 3);
  CHECK((sign_changes(f, 1) == std::vector<mpz_class>{7, 8, 11, distant, distant + 1}));
  std::vector<mpz_class> slopes = linear_factor_slopes(f);
  std::ranges::sort(slopes);
  CHECK((slopes == std::vector<mpz_class>{1, 1, 1, 1, 2, 6, 6, 6}));
  CHECK(sign_changes(pow(k - 100'000, 2) + 1, 1).empty());
}

TEST_CASE("A random series' sum is within its error bound, and that is small", "[device][series]") {
  Calculator calculator(GENERATE(from_range(best_and_worst())));
  Numbers numbers(25);
  for (int trial = 0; trial < trials(50); ++trial) {
    const auto [p, q, r] = RandomSeries(numbers);
    const u64 size = numbers.between(8, 50);
    CAPTURE(trial, size, p.text(), q.text(), r.text());
    const Real sum = alone(calculator, sum_series, Series(p, q, r), size);
    const TermByTerm truth(p, q, r, static_cast<double>(bits_of(size) + 2000), false);
    REQUIRE(encloses(calculator, sum, truth.plain));
    REQUIRE(sum.log2_error() < truth.log2_peak - static_cast<double>(bits_of(size)) + 8);
  }
}

TEST_CASE("So are the sums with harmonic weights", "[device][series]") {
  Calculator calculator(GENERATE(from_range(best_and_worst())));
  const Polynomial k = Polynomial::variable();
  for (const int n : {1, 2, 37, 400}) {
    CAPTURE(n);
    const u64 size = 40;
    const HarmonicSums sums =
        alone(calculator, sum_harmonic_series, Series(n * n, k * k, n * n, {.harmonic = true}), size);
    const TermByTerm truth(n * n, k * k, n * n, 4000, true);
    REQUIRE(encloses(calculator, sums.plain, truth.plain));
    REQUIRE(encloses(calculator, sums.weighted, truth.weighted));
    REQUIRE(sums.weighted.log2_error() < truth.log2_peak - static_cast<double>(bits_of(size)) + 8);
  }
}

TEST_CASE("A series that cannot be summed is refused, unless it ends first", "[series]") {
  using Catch::Matchers::StartsWith;
  const Polynomial k = Polynomial::variable();
  CHECK_THROWS_WITH(Series(1, k - 1'000'000'007, 1), "the series has a pole: Q is zero at k = 1000000007");
  CHECK_THROWS_WITH(Series(1, 0, 1), "the series has a pole: Q is zero at k = 1");
  CHECK_THROWS_WITH(Series(1, k, 2 * k), StartsWith("the series diverges"));
  CHECK_THROWS_WITH(Series(1, k + 5, -k), StartsWith("the series diverges, or converges too slowly"));
  CHECK_THROWS_AS(Series(1, pow(k, kMaxDegree + 1), 1), InputError);
  CHECK_THROWS_AS(Series(1, k, i64{kMaxTerms}).plan(8), LimitError);
  Calculator calculator(settings());
  const Real sum = alone(calculator, sum_series, Series(1, k - 4, k * k * (k - 3)), 8);
  CHECK(encloses(calculator, sum, Reference(mpq_class(-2))));
}

TEST_CASE("At a bit a term, memory follows the precision", "[series]") {
  const u64 size = 1'000'000;
  Calculator dry_run(settings(MultiplierChoice::automatic, 32 * size * sizeof(u64), 1),
                     Calculator::Mode::dry_run);
  const Polynomial q = pow(2 * Polynomial::variable() + 1, 2) + 1;
  CHECK(alone(dry_run, sum_series, Series(1, 2 * q, q), size).mantissa->size >= size);
}

}  // namespace pidigits::test
