// The public number theory, the constants and the C interface.
#include "pidigits/number_theory.hpp"

#include <sstream>

#include "library/oracle.hpp"
#include "pidigits/c.h"
#include "pidigits/constants.hpp"

namespace pidigits::test {
namespace {

TEST_CASE("modular arithmetic agrees with GMP's", "[device]") {
  Numbers numbers(21);
  for (const u64 size : {1, 2, 40, 300, 700, 1500}) {
    for (const Pattern pattern : {Pattern::random, Pattern::all_ones, Pattern::single_bit}) {
      const mpz_class m = numbers.number(size, pattern);
      const Modulus modulus(from_mpz(m.get_mpz_t(), here()));
      for (int round = 0; round < 3; ++round) {
        const mpz_class a = signed_number(numbers, 3 * size);
        const mpz_class b = numbers.number(size);
        const mpz_class e(numbers.size(5000) - 1);
        const Integer x = from_mpz(a.get_mpz_t(), here());
        CAPTURE(m, a, b, e, x.sign());
        CHECK(mpz(modulus.reduce(x)) == gmp_result(mpz_mod, a, m));
        CHECK(mpz(modulus.multiply(x, from_mpz(b.get_mpz_t()))) == gmp_result(mpz_mod, mpz_class(a * b), m));
        CHECK(mpz(modulus.pow(x, from_mpz(e.get_mpz_t()))) == gmp_result(mpz_powm, a, e, m));
        CHECK(mpz(gcd(x, modulus.value())) == gmp_result(mpz_gcd, a, m));
        if (gcd(x, modulus.value()) != 1) {
          CHECK_THROWS_AS(modulus.inverse(x), InputError);
        } else {
          CHECK(modulus.multiply(modulus.pow(x, -3), x * x) == modulus.inverse(x));
          CHECK(modulus.multiply(modulus.inverse(x), x) == modulus.reduce(1));
        }
      }
    }
  }
  CHECK(pow_mod(5, 0, 1) == 0);
  CHECK(pow_mod(Integer(2, here()), 10, 1000).device() == here());
  CHECK(gcd(0, 0) == 0);
  CHECK_THROWS_AS(Modulus(0), InputError);
  CHECK_THROWS_AS(pow_mod(2, 2, -5), InputError);
}

TEST_CASE("gcdext and lcm agree with GMP's, with long common factors too", "[device][heavy]") {
  Numbers numbers(23);
  const auto compare_with_gmp = [](const mpz_class& a, const mpz_class& b) {
    CAPTURE(a, b);
    const Integer x = from_mpz(a.get_mpz_t(), here()), y = from_mpz(b.get_mpz_t());
    mpz_class g, s, t;
    mpz_gcdext(g.get_mpz_t(), s.get_mpz_t(), t.get_mpz_t(), a.get_mpz_t(), b.get_mpz_t());
    const GcdExt result = gcdext(x, y);
    CHECK((mpz(result.g) == g && mpz(result.s) == s && mpz(result.t) == t));
    CHECK(mpz(lcm(x, y)) == gmp_result(mpz_lcm, a, b));
  };
  for (const mpz_class& common : {mpz_class(1), numbers.number(5000)}) {
    for (int a = -2; a <= 3; ++a)
      for (int b = -3; b <= 2; ++b) compare_with_gmp(a * common, b * common);
    for (const u64 size : {30, 4100, 9000})
      compare_with_gmp(numbers.number(size, numbers.pattern()) * common, -numbers.number(size + 9) * common);
  }
  compare_with_gmp(numbers.number(60'000), numbers.number(60'000));
}

TEST_CASE("roots and binomial coefficients agree with GMP's", "[device]") {
  Numbers numbers(24);
  for (const u64 n : {1, 2, 3, 7, 1000, 100'000}) {
    for (const u64 bits : {1, 100, 500'000}) {
      const mpz_class root =
          shifted(numbers.number(bits / n / 64 + 1), static_cast<i64>(bits / n % 64) - 63) + 2;
      for (const int step : {-1, 0, 1}) {
        CAPTURE(n, bits, step);
        const mpz_class x = gmp_result(mpz_pow_ui, root, gmp_count(n)) + step;
        const IntegerRoot result = iroot(from_mpz(x.get_mpz_t(), here()), n);
        CHECK(mpz(result.root) == gmp_result(mpz_root, x, gmp_count(n)));
        CHECK(result.is_exact == (step == 0 || n == 1));
      }
    }
  }
  CHECK_THROWS_AS(iroot(-8, 3), InputError);
  CHECK_THROWS_AS(iroot(8, 0), InputError);
  for (const mpz_class& n : std::vector<mpz_class>{0, 5, -5, 200'000, -90'000, 100'000'000, shifted(1, 70)}) {
    for (const int k : {0, 1, 5, 6, 3000, 150'001}) {
      CAPTURE(n, k);
      if (k < 10'000 || n < 1'000'000)
        CHECK(mpz(comb(from_mpz(n.get_mpz_t(), here()), k)) == gmp_result(mpz_bin_ui, n, k));
    }
  }
  CHECK_THROWS_AS(comb(5, -1), InputError);
  CHECK_THROWS_AS(comb(u64{1} << 60, u64{1} << 50), ResourceError);
}

TEST_CASE("an Integer comes from text and from a stream, and is a condition") {
  CHECK(Integer("-123456789012345678901234567890") % 1000 == -890);
  CHECK(Integer(std::string("7"), here()).device() == here());
  CHECK_THROWS_AS(Integer("12x"), InputError);
  std::istringstream in(" 12,-0xfF 0 +34 x");
  Integer a, b, c = 1, d;
  char comma = 0;
  CHECK(in >> a >> comma >> std::hex >> b >> c >> std::dec >> d);
  CHECK((a == 12 && b == -255 && !c && d == 34 && d));
  CHECK(!(in >> d));
  CHECK(d == 34);
  std::istringstream last("56");
  CHECK((last >> d && last.eof() && d == 56));
}

TEST_CASE("factorials, Fibonacci numbers and primes are found, or refused at once", "[device]") {
  for (const u64 n : {0, 1, 20, 21, 30'000}) CHECK(mpz(factorial(n, here())) == gmp_result(mpz_fac_ui, n));
  for (const u64 n : {0, 1, 93, 94, 400'001}) CHECK(mpz(fibonacci(n, here())) == gmp_result(mpz_fib_ui, n));
  CHECK_THROWS_AS(factorial(u64{1} << 45, here()), ResourceError);
  CHECK_THROWS_AS(fibonacci(UINT64_MAX, here()), ResourceError);
  const auto mersenne = [](u64 p) { return (Integer(1, here()) << p) - 1; };
  CHECK(is_probable_prime(mersenne(521)));
  CHECK(!is_probable_prime(mersenne(523)));
  CHECK(!is_probable_prime(mersenne(100'000)));
  for (const int n : {-7, 0, 1, 561}) CHECK(!is_probable_prime(n));
}

TEST_CASE("any constant comes as digits, and as a scaled Integer", "[device][heavy]") {
  std::string text;
  const auto append = [&](std::string_view piece) { text += piece; };
  CHECK(constant_digits("-e^3", 10, 10, append, {here()}));
  CHECK(constant_digits("sqrt(2)^2", 2, 16, append, {here()}));
  const std::string hidden_half = "atan(1/2) + atan(1/3) - pi/4 + 1/2";
  CHECK_THROWS_AS(constant_digits(hidden_half, 2, 10, append, {here()}), InputError);
  CHECK(text == "-20.08553692312.00");
  CHECK_THROWS_AS(constant_digits("pie", 1, 10, append), InputError);

  for (const u64 bits : {0, 1, 3, 4, 100'001}) {
    CAPTURE(bits);
    const Integer root = isqrt(Integer(2) << 2 * bits);
    CHECK(scaled_constant("sqrt(2)", bits, {here()}) == root);
    CHECK(scaled_constant("-sqrt(2)", bits, {here()}) == -root - 1);
  }
  CHECK(scaled_constant("pi", 8, {here()}) == 0x324);
  CHECK(scaled_constant("pi", 8, {here()}).device() == here());
  CHECK(scaled_constant("-3/4", 2) == -3);
  CHECK(scaled_constant("-1/3", 2) == -2);
  CHECK(scaled_constant("-sqrt(2)^2", 5) == -64);
  CHECK(scaled_constant("-1e-30*pi", 5) == -1);
  CHECK(scaled_constant("-1 - exp(-30000)", 0) == -2);
  CHECK(scaled_constant(hidden_half, 0) == 0);
  CHECK_THROWS_AS(scaled_constant(hidden_half, 1), InputError);
}

TEST_CASE("the C interface gives digits, products and error codes") {
  std::string text;
  const pidigits_sink append = [](const char* piece, size_t length, void* context) {
    static_cast<std::string*>(context)->append(piece, length);
    return 0;
  };
  CHECK(pidigits_digits("pi", 5, 10, nullptr, append, &text) == PIDIGITS_OK);
  CHECK(text == "3.14159");
  CHECK(pidigits_digits(
            "pi", 5, 10, "cpu", [](const char*, size_t, void*) { return 1; }, nullptr) == PIDIGITS_STOPPED);
  CHECK(pidigits_digits("pi", 5, 10, "cuda:99", append, &text) == PIDIGITS_NO_RESOURCE);
  CHECK(pidigits_digits(nullptr, 5, 10, "cpu", append, &text) == PIDIGITS_BAD_INPUT);
  CHECK(pidigits_digits("pi", 5, 7, "cpu", append, &text) == PIDIGITS_BAD_INPUT);
  CHECK(pidigits_error_message() == std::string("base 7 is neither 10 nor 16"));

  mpz_class x = Numbers(22).number(1000);
  const mpz_class square = x * x;
  CHECK(pidigits_mpz_mul(x.get_mpz_t(), x.get_mpz_t(), x.get_mpz_t()) == PIDIGITS_OK);
  CHECK(x == square);
}

}  // namespace
}  // namespace pidigits::test
