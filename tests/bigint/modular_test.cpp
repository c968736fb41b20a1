// The number theory of bigint/, at sizes where the library would leave it to GMP too.
#include "bigint/integer/modular.hpp"

#include "bigint/integer/factors.hpp"
#include "bigint/integer/probable_prime.hpp"
#include "bigint/integer/sequences.hpp"
#include "kernels/limbs/limb_divisor.hpp"
#include "library/oracle.hpp"

namespace pidigits::test {
namespace {

TEST_CASE("Barrett's division is exact at the edges, with its spectra kept", "[device]") {
  Numbers numbers(31);
  for (const MultiplierChoice multiplier : multipliers()) {
    Calculator calculator(settings(multiplier));
    for (const u64 size : {1, 2, 3, 200, 9000}) {
      const mpz_class one(1);
      for (const mpz_class& m : std::vector<mpz_class>{
               shifted(one, bits_of(size - 1)), shifted(one, bits_of(size)) - one, numbers.number(size)}) {
        const Buffer limbs = from_mpz(calculator, m);
        natural::Barrett barrett(calculator, limbs);
        const mpz_class multiple = m * numbers.number(size + 1);
        for (const mpz_class& x : std::vector<mpz_class>{mpz_class(0), m, multiple, multiple - one,
                                                         numbers.number(2 * size + 1, Pattern::all_ones)}) {
          CAPTURE(size, m, x);
          const auto [quotient, remainder] = barrett.divide(calculator, from_mpz(calculator, x));
          CHECK(to_mpz(calculator, quotient) == gmp_result(mpz_tdiv_q, x, m));
          CHECK(to_mpz(calculator, remainder) == gmp_result(mpz_tdiv_r, x, m));
        }
      }
    }
  }
}

TEST_CASE("a modulus near a power of two divides without a long product", "[device][heavy]") {
  Numbers numbers(35);
  Calculator calculator(settings());
  const i64 largest = (i64{1} << 61) - 1;
  for (const i64 n : {511, 512, 513, 9689}) {
    for (const i64 c : {i64{0}, i64{1}, i64{-1}, i64{189}, largest, -largest, largest + 1}) {
      const mpz_class m = shifted(1, n) - mpz_of(c);
      const Buffer limbs = from_mpz(calculator, m);
      const double work = calculator.totals().work;
      natural::Barrett barrett(calculator, limbs);
      CAPTURE(n, c);
      CHECK((calculator.totals().work == work) == (c <= largest));
      const mpz_class multiple = m * numbers.number(limbs.size + 1), e = numbers.number(1);
      for (const mpz_class& x :
           std::vector<mpz_class>{0, 1, m - 1, m, multiple, multiple - 1,
                                  numbers.number(2 * limbs.size + 1, Pattern::all_ones)}) {
        const auto [quotient, remainder] = barrett.divide(calculator, from_mpz(calculator, x));
        CHECK(to_mpz(calculator, quotient) == x / m);
        CHECK(to_mpz(calculator, remainder) == x % m);
        CHECK(to_mpz(calculator, barrett.power(calculator, remainder, e)) == gmp_result(mpz_powm, x, e, m));
      }
    }
  }
}

TEST_CASE("a modular power is right for every width of window", "[device]") {
  Numbers numbers(32);
  Calculator calculator(settings());
  const mpz_class m = numbers.number(5);
  const Buffer limbs = from_mpz(calculator, m);
  natural::Barrett barrett(calculator, limbs);
  for (int round = 0; round < 30; ++round) {
    const mpz_class base = numbers.number(4, numbers.pattern());
    const mpz_class exponent =
        round < 10 ? mpz_class(round + 1) : numbers.number(numbers.size(20), numbers.pattern()) + 1;
    CAPTURE(base, exponent);
    CHECK(to_mpz(calculator, barrett.power(calculator, from_mpz(calculator, base), exponent)) ==
          gmp_result(mpz_powm, base, exponent, m));
  }
}

TEST_CASE("each half of the primality test is fooled by its known pseudoprimes alone", "[long]") {
  Calculator calculator(settings());
  std::vector<u64> strong, lucas;
  for (u64 n = 3; n < 11'000; n += 2) {
    const bool prime = mpz_probab_prime_p(mpz_class(n).get_mpz_t(), 30) != 0;
    if (natural::is_strong_probable_prime(calculator, mpz_class(n)) != prime) strong.push_back(n);
    if (natural::is_lucas_probable_prime(calculator, mpz_class(n)) != prime) lucas.push_back(n);
  }
  CHECK(strong == std::vector<u64>{2047, 3277, 4033, 4681, 8321});  // OEIS A001262
  CHECK(lucas == std::vector<u64>{989, 3239, 5777, 10877});         // OEIS A217719
}

TEST_CASE("primes of a few limbs are told from products of primes", "[device]") {
  Calculator calculator(settings());
  const mpz_class p = gmp_result(mpz_nextprime, Numbers(33).number(3));
  CHECK(natural::is_probable_prime(calculator, p));
  CHECK(!natural::is_probable_prime(calculator, p * gmp_result(mpz_nextprime, p)));
  CHECK(!natural::is_probable_prime(calculator, p * 3));
  const mpz_class fermat = shifted(1, 128) + 1;  // passes the test to base 2, and has no small factor
  CHECK(natural::is_strong_probable_prime(calculator, fermat));
  CHECK(!natural::is_probable_prime(calculator, fermat));
}

TEST_CASE("factorials and Fibonacci numbers agree with GMP's", "[device]") {
  Calculator calculator(settings());
  for (u64 n = 0; n < 200; n += 1 + n / 20) {
    CAPTURE(n);
    CHECK(to_mpz(calculator, natural::factorial(calculator, n)) == gmp_result(mpz_fac_ui, n));
    CHECK(to_mpz(calculator, natural::fibonacci(calculator, n)) == gmp_result(mpz_fib_ui, n));
  }
  CHECK(to_mpz(calculator, natural::factorial(calculator, 1 << 19)) == gmp_result(mpz_fac_ui, 1U << 19));
  CHECK(primes_between(90, 128) == std::vector<u64>{97, 101, 103, 107, 109, 113, 127});
  CHECK(primes_up_to(49).size() == 15);
}

TEST_CASE("a limb's reciprocal divides as the processor does") {
  Numbers numbers(34);
  for (int round = 0; round < 2000; ++round) {
    const u64 d = std::max<u64>(
        mpz_get_ui(numbers.number(1, numbers.pattern()).get_mpz_t()) >> numbers.between(0, 63), 1);
    const u64 high = round % 2 == 0 ? d - 1 : numbers.between(0, d - 1);
    const u128 x = u128{high} << kLimbBits | mpz_get_ui(numbers.number(1, numbers.pattern()).get_mpz_t());
    const auto [quotient, remainder] = divide_wide(x, limb_divisor(d));
    REQUIRE(std::pair(quotient, remainder) == std::pair<u64, u64>(x / d, x % d));
  }
}

}  // namespace
}  // namespace pidigits::test
