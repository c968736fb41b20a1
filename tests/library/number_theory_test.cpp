// The public number theory, the constants and the C interface.
#include "pidigits/number_theory.hpp"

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
