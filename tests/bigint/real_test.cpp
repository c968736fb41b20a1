#include "bigint/real/functions.hpp"
#include "support/reference.hpp"
#include "support/worst_multiplier.hpp"

namespace pidigits::test {
namespace {

// A ball, and a point at its very edge.
struct Ball {
  Real real;
  Reference truth;
};

Ball random_ball(Numbers& numbers, const RealArithmetic& reals, i64 max_exponent) {
  const mpz_class limbs = numbers.number(numbers.size(reals.size() + 2), numbers.pattern()) + 1;
  Real x = reals.integer(limbs.get_mpz_t()).midpoint();
  x = x.times_two_to(static_cast<i64>(numbers.between(0, 2 * max_exponent)) - max_exponent - x.exponent);
  const Reference middle(reals.calculator(), x);
  if (numbers.between(0, 1) == 0) return {x, middle};
  const i64 error = x.exponent - static_cast<i64>(numbers.between(20, bits_of(reals.size())));
  const Reference edge = Reference::of(mpfr_mul_2si, Reference(numbers.between(0, 1) == 0 ? 1 : -1), error);
  return {x.widened(static_cast<double>(error)), Reference::of(mpfr_add, middle, edge)};
}

}  // namespace

TEST_CASE("Every operation on reals encloses the truth, and closely", "[device][real]") {
  Calculator calculator(GENERATE(from_range(best_and_worst())));
  Numbers numbers(51);
  for (int trial = 0; trial < trials(40); ++trial) {
    calculator.checks().enabled = trial % 5 < 3;
    const RealArithmetic reals(calculator, trial % 8 == 0 ? 300 : numbers.between(8, 60));
    const Ball x = random_ball(numbers, reals, 8);
    const Ball y = random_ball(numbers, reals, trial % 3 == 0 ? 5000 : 2);
    const u64 n = numbers.size(trial % 2 == 0 ? 20 : INT64_MAX);
    CAPTURE(trial, reals.size(), n);
    const double inherited =
        std::max({x.real.error, y.real.error, -static_cast<double>(bits_of(reals.size() - 2))});
    const auto holds = [&](const Real& result, const Reference& truth, double log2_scale) {
      return encloses(calculator, result, truth) && result.log2_error() < log2_scale + inherited + 16;
    };
    const auto holds_relatively = [&](const Real& result, const Reference& truth) {
      return holds(result, truth, truth.log2());
    };
    const double larger = std::max(x.truth.log2(), y.truth.log2());
    REQUIRE(holds(reals.add(x.real, y.real), Reference::of(mpfr_add, x.truth, y.truth), larger));
    REQUIRE(holds(reals.subtract(x.real, y.real), Reference::of(mpfr_sub, x.truth, y.truth), larger));
    REQUIRE(holds_relatively(reals.multiply(x.real, y.real), Reference::of(mpfr_mul, x.truth, y.truth)));
    REQUIRE(holds_relatively(-reals.divide(x.real, -y.real), Reference::of(mpfr_div, x.truth, y.truth)));
    REQUIRE(holds_relatively(reals.square_root(y.real), Reference::of(mpfr_sqrt, y.truth)));
    REQUIRE(holds_relatively(reals.power(x.real, mpz_class(n % 1000 + 1).get_mpz_t()),
                             Reference::of(mpfr_pow_ui, x.truth, n % 1000 + 1)));
    const Reference root = Reference::of(mpfr_pow, y.truth, Reference(mpq_class(-1, n)));
    REQUIRE(holds_relatively(real::inverse_root(reals, y.real, n), root));
    const double log2_ratio = std::abs(x.real.log2_value() - y.real.log2_value());
    REQUIRE(holds_relatively(real::agm(reals, x.real, y.real, log2_ratio),
                             Reference::of(mpfr_agm, x.truth, y.truth)));
  }
}

TEST_CASE("A quotient by one limb is right to its last bit, and takes no product", "[device][real]") {
  Calculator calculator(settings(MultiplierChoice::automatic, 200'000));  // too little for it in one part
  const RealArithmetic reals(calculator, 1000);
  Numbers numbers(52);
  for (const u64 divisor :
       {u64{1}, u64{3}, Residue::kPrime, u64{1} << 63, UINT64_MAX, numbers.size(UINT64_MAX)}) {
    CAPTURE(divisor);
    const mpz_class x = numbers.number(999, numbers.pattern()) + 1;
    const Real quotient =
        reals.divide(reals.integer(x.get_mpz_t()), reals.integer(mpz_of(divisor).get_mpz_t()));
    const i64 point = bits_of(quotient.mantissa->size - 1) - quotient.exponent;
    CHECK(fits(shifted(x, point) / mpz_of(divisor) - to_mpz(calculator, *quotient.mantissa), 1));
  }
  CHECK(calculator.totals().work == 0);
}

TEST_CASE("A real that may be zero is no divisor, and a negative one has no root", "[real]") {
  Calculator calculator(settings());
  const RealArithmetic reals(calculator, 8);
  const Real third = reals.divide(reals.integer(1), reals.integer(3));
  const Real nothing = reals.subtract(reals.multiply(third, reals.integer(3)), reals.integer(1));
  CHECK(nothing.may_be_zero());
  CHECK(!third.may_be_zero());
  CHECK_THROWS_AS(reals.divide(third, nothing), PrecisionError);
  CHECK_THROWS_WITH(reals.square_root(-third), "a square root's argument is negative");
  CHECK_THROWS_AS(reals.power(reals.integer(3), mpz_class(INT64_MAX).get_mpz_t()), LimitError);
  const Real vanishing = reals.power(third, mpz_class(INT64_MAX).get_mpz_t());
  CHECK(vanishing.may_be_zero());
  CHECK(vanishing.log2_upper() < -1e18);
}

}  // namespace pidigits::test
