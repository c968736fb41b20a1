#include "bigint/integer/half_gcd.hpp"

#include "support/numbers.hpp"

namespace pidigits::test {

TEST_CASE("The half-gcd takes Euclid's steps, however long the quotients are", "[device]") {
  Numbers numbers(71);
  Calculator calculator(settings());
  for (int trial = 0; trial < trials(60); ++trial) {
    const u64 size = numbers.size(900);
    mpz_class a = numbers.number(size, numbers.pattern()) + 1, b = numbers.number(size, numbers.pattern());
    for (int steps = trial % 2 * 30; steps > 0; --steps)
      b = std::exchange(a, mpz_class(a * (numbers.number(numbers.size(30)) + 1) + b));
    if (a < b) a.swap(b);
    const u64 bits = numbers.between(0, mpz_sizeinbase(a.get_mpz_t(), 2));
    CAPTURE(trial, a, b, bits);

    const mpz_class first_a = a, first_b = b, floor = shifted(1, static_cast<i64>(bits));
    mpz_class x = a, y = b;
    bool agrees = true;
    HalfGcd euclid(calculator, [&](std::span<const u64> limbs) {
      mpz_t quotient;
      agrees = agrees && mpz_class(mpz_roinit_n(quotient, limbs.data(), gmp_size(limbs.size()))) == x / y;
      x = std::exchange(y, mpz_class(x % y));
    });
    EuclidMatrix matrix;
    euclid.reduce(a, b, bits, &matrix);
    REQUIRE(agrees);
    REQUIRE((a == x && b == y));
    const auto& m = matrix.entries;
    REQUIRE((first_a == m[0][0] * a + m[0][1] * b && first_b == m[1][0] * a + m[1][1] * b));
    REQUIRE((m[0][1] == 0 || (b >= floor && a - b >= floor)));
    REQUIRE((b < floor || a % b < floor || b - a % b < floor));  // it went as far as it may
  }
}

}  // namespace pidigits::test
