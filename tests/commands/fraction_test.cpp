#include "commands/fraction/continued_fraction.hpp"
#include "support/constants.hpp"
#include "support/reference.hpp"

namespace pidigits::test {
namespace {

std::vector<mpz_class> fraction_terms(const std::string& expression, u64 count) {
  const Constant constant = Constant::of_expression(expression);
  std::vector<mpz_class> terms;
  continued_fraction(count, {.device = device(), .constant = &constant})
      .terms.for_each([&](const auto& term) { terms.emplace_back(term); });
  return terms;
}

std::vector<mpz_class> plain_terms(mpq_class x, u64 count) {
  std::vector<mpz_class> terms;
  for (mpz_class a = x.get_num(), b = x.get_den(); b != 0 && terms.size() < count;) {
    terms.push_back(gmp_result(mpz_fdiv_q, a, b));
    a = std::exchange(b, mpz_class(a - terms.back() * b));
  }
  return terms;
}

}  // namespace

TEST_CASE("Continued fractions agree with Euclid's algorithm on MPFR's values", "[device][heavy]") {
  for (const auto& [expression, value, count] :
       std::initializer_list<std::tuple<const char*, Reference, u64>>{
           {"pi", Reference::of(mpfr_const_pi), 6000},
           {"pi", Reference::of(mpfr_const_pi), 1},
           {"-cbrt(2)", Reference::of(mpfr_cbrt, Reference(-2)), 3000},
           {"e", Reference::of(mpfr_exp, Reference(1)), 2000},
           {"exp(-1000)", Reference::of(mpfr_exp, Reference(-1000)), 50},
           {"tan(1/2^70)", Reference::of(mpfr_tan, Reference(mpq_class(1, shifted(1, 70)))), 100}}) {
    CAPTURE(expression);
    mpq_class x;
    mpfr_get_q(x.get_mpq_t(), value);
    CHECK(fraction_terms(expression, count) == plain_terms(x, count));
  }
}

TEST_CASE("A rational's continued fraction ends, and a hidden one's is refused", "[long]") {
  Numbers numbers(72);
  for (int trial = 0; trial < trials(20); ++trial) {
    mpq_class x(numbers.number(numbers.size(100)) - numbers.number(numbers.size(100)),
                numbers.number(numbers.size(100)) + 1);
    x.canonicalize();
    const u64 count = numbers.size(10'000);
    CHECK(fraction_terms(x.get_str(), count) == plain_terms(x, count));
  }
  CHECK(fraction_terms("-7", 5) == std::vector<mpz_class>{-7});
  CHECK(fraction_terms(kHiddenZero + " + 415/93", 3) == std::vector<mpz_class>{4, 2, 6});
  CHECK_THROWS_AS(fraction_terms(kHiddenZero + " + 415/93", 5), BoundaryError);
}

}  // namespace pidigits::test
