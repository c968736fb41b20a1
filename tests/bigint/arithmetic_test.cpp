#include "bigint/integer/fixed.hpp"
#include "bigint/integer/natural.hpp"
#include "bigint/radix/digits.hpp"
#include "platform/error.hpp"
#include "support/numbers.hpp"
#include "support/test.hpp"
#include "support/worst_multiplier.hpp"

namespace pidigits::test {
namespace {

mpz_class quotient(const mpz_class& x, const mpz_class& d) { return gmp_result(mpz_fdiv_q, x, d); }
mpz_class root(const mpz_class& x) { return sqrt(x); }
mpz_class power(u64 base, u64 exponent) { return gmp_result(mpz_ui_pow_ui, base, exponent); }

}  // namespace

TEST_CASE("Combinations of batches agree with GMP", "[device][arithmetic]") {
  Calculator calculator(settings());
  Numbers numbers(11);
  const auto small = [&](u64 maximum) {
    return static_cast<i64>(numbers.size(maximum)) * (numbers.between(0, 1) == 0 ? 1 : -1);
  };
  for (int trial = 0; trial < trials(400); ++trial) {
    const u64 maximum = numbers.size(40'000);
    const u64 count = numbers.size(5);
    std::vector<mpz_class> values[2];
    Buffer buffers[2];
    Addend addends[2];
    for (int i = 0; i < 2; ++i) {
      const u64 size = numbers.between(1, maximum);
      for (u64 item = 0; item < count; ++item) values[i].push_back(numbers.number(size, numbers.pattern()));
      buffers[i] = upload(calculator, values[i], size);
      addends[i] = {buffers[i], small(trial % 2 == 0 ? 1 : u64{1} << 61),
                    trial % 3 == 0 ? 0 : small(kLimbBits * maximum)};
    }
    const Buffer out = calculator.allocate(numbers.between(1, 2 * maximum), count);
    const i64 constant = small(u64{1} << 62) / 2;
    calculator.combine({out, addends[0], addends[1], constant});
    for (u64 item = 0; item < count; ++item) {
      mpz_class expected = mpz_class(constant);
      for (int i = 0; i < 2; ++i) {
        expected = expected + mpz_class(addends[i].factor) * shifted(values[i][item], addends[i].shift);
      }
      CAPTURE(trial, out.size, item);
      REQUIRE(to_mpz(calculator, out.items(item, 1)) == low_limbs(expected, out.size));
    }
  }
}

TEST_CASE("A carry ripples through millions of limbs", "[device][arithmetic]") {
  Calculator calculator(settings());
  constexpr u64 kSize = 3'000'001;
  const Buffer ones = from_mpz(calculator, Numbers(0).number(kSize, Pattern::all_ones));
  const Buffer one = from_mpz(calculator, mpz_class(1));
  const Buffer sum = natural::add(calculator, ones, one);
  REQUIRE(to_mpz(calculator, sum) == shifted(1, bits_of(kSize)));
  REQUIRE(std::is_eq(natural::compare(calculator, natural::subtract(calculator, sum, one), ones)));
  REQUIRE(to_mpz(calculator, natural::subtract(calculator, sum, {})) == to_mpz(calculator, sum));
}

TEST_CASE("Integer operations agree with GMP", "[device][arithmetic]") {
  const auto multiplier = GENERATE(from_range(multipliers()));
  Calculator calculator(settings(multiplier));
  Numbers numbers(12);
  for (int trial = 0; trial < trials(200); ++trial) {
    const u64 x_size = numbers.size(6000);
    const u64 y_size = numbers.size(x_size + 1);
    const mpz_class y = numbers.number(y_size, numbers.pattern());
    mpz_class x = numbers.number(x_size, numbers.pattern());
    // Exact quotients and roots, and their neighbours, are where an estimate is most easily off by one.
    if (trial % 4 >= 2 && x != 0 && y != 0)
      x = x * (trial % 4 == 2 ? y : x) - mpz_class(numbers.between(0, 1));
    CAPTURE(multiplier, trial, x_size, y_size);
    const Buffer a = from_mpz(calculator, x, mpz_size(x.get_mpz_t()) + trial % 2);
    const Buffer b = from_mpz(calculator, y);
    REQUIRE(natural::compare(calculator, a, b) == (cmp(x, y) <=> 0));
    REQUIRE(to_mpz(calculator, natural::add(calculator, a, b)) == x + y);
    const i64 bits = static_cast<i64>(numbers.between(0, 400)) - 200;
    REQUIRE(to_mpz(calculator, natural::shift(calculator, a, bits)) == shifted(x, bits));
    REQUIRE(to_mpz(calculator, natural::multiply(calculator, a, a)) == x * x);
    REQUIRE(to_mpz(calculator, natural::square_root(calculator, a)) == root(x));
    REQUIRE((to_decimal(calculator, a) == text_of(x, 10)));
    if (y == 0) {
      REQUIRE_THROWS_AS(natural::divide(calculator, a, b), InputError);
      continue;
    }
    const natural::Division division = natural::divide(calculator, a, b);
    REQUIRE(to_mpz(calculator, division.quotient) == quotient(x, y));
    REQUIRE(to_mpz(calculator, division.remainder) == x - y * quotient(x, y));
  }
}

TEST_CASE("Powers of ten and their neighbours convert exactly", "[device][arithmetic]") {
  Calculator calculator(GENERATE(from_range(best_and_worst())));
  CAPTURE(calculator.settings().multiplier->name());
  for (const u64 exponent : {0, 1, 7, 8, 19, 606, 607, 608, 609, 1216, 4864, 77'777}) {
    CAPTURE(exponent);
    const mpz_class x = power(10, exponent);
    REQUIRE(to_mpz(calculator, natural::power(calculator, 10, exponent)) == x);
    for (const mpz_class& neighbour : std::vector<mpz_class>{x - 1, x, x + 1, x * x + x, x * x - x}) {
      REQUIRE((to_decimal(calculator, from_mpz(calculator, neighbour)) == text_of(neighbour, 10)));
    }
  }
}

TEST_CASE("Newton's iterations keep their error bounds over their whole domain", "[device][arithmetic]") {
  Calculator calculator(GENERATE(from_range(best_and_worst())));
  CAPTURE(calculator.settings().multiplier->name());
  Numbers numbers(13);
  for (int trial = 0; trial < trials(150); ++trial) {
    const u64 size = fixed::kMinSize - 1 + numbers.size(3000);
    const i64 point = bits_of(size - 1);
    const i64 exponent = trial % 3 == 0   ? -16
                         : trial % 3 == 1 ? 15
                                          : static_cast<i64>(numbers.between(0, 31)) - 16;
    const mpz_class x = shifted(shifted(1, point) + numbers.number(size - 1, numbers.pattern()), exponent);
    const mpz_class dividend = shifted(numbers.number(size, numbers.pattern()), 16 - kLimbBits);
    const Buffer a = from_mpz(calculator, x, size);
    const auto is_near = [&](const Buffer& found, const mpz_class& exact) {
      return fits(exact - to_mpz(calculator, found) + shifted(1, 41), 42);
    };
    CAPTURE(trial, size, exponent);
    REQUIRE(fits(
        quotient(shifted(1, 2 * point), x) - to_mpz(calculator, fixed::reciprocal(calculator, a, size)), 41));
    REQUIRE(fits(root(quotient(shifted(1, 3 * point), x)) -
                     to_mpz(calculator, fixed::inverse_square_root(calculator, a, size)),
                 41));
    REQUIRE(is_near(fixed::square_root(calculator, a, size), root(shifted(x, point))));
    REQUIRE(is_near(fixed::divide(calculator, from_mpz(calculator, dividend, size), a, size),
                    quotient(shifted(dividend, point), x)));
  }
}

TEST_CASE("A fraction's digits and their tally agree with GMP", "[device][arithmetic]") {
  Calculator calculator(GENERATE(from_range(best_and_worst())));
  CAPTURE(calculator.settings().multiplier->name());
  const int base = GENERATE(10, 16);
  Numbers numbers(14);
  for (int trial = 0; trial < trials(40); ++trial) {
    const u64 digits = numbers.size(160'000);
    const u64 size = limbs_for_digits(digits, base) + 1;
    const mpz_class x = numbers.number(size);
    const mpz_class value = shifted(x * power(base, digits), -bits_of(size));
    const Digits text(calculator, from_mpz(calculator, x, size), digits, base);
    std::string found;
    const DigitTally tally = text.read(digits, [&](std::string_view piece) { found += piece; });
    CAPTURE(base, digits);
    REQUIRE((found == text_of(value, base, digits)));
    REQUIRE((text.excerpt(digits / 3, digits) == found.substr(digits / 3)));
    REQUIRE(tally.hash.value() == mpz_fdiv_ui(value.get_mpz_t(), Residue::kPrime));
    for (int digit = 0; digit < base; ++digit) {
      REQUIRE(tally.counts[digit] == static_cast<u64>(std::ranges::count(found, "0123456789abcdef"[digit])));
    }
  }
}

}  // namespace pidigits::test
