// A digit is proven or it is not printed.
#include <fmt/format.h>

#include "platform/error.hpp"
#include "support/constants.hpp"
#include "support/numbers.hpp"

namespace pidigits::test {
namespace {

mpz_class whole_power(int base, u64 exponent) {
  mpz_class power;
  mpz_ui_pow_ui(power.get_mpz_t(), base, exponent);
  return power;
}

// So many units of the last place, as the program prints them.
std::string text_of_units(bool negative, const mpz_class& units, u64 places, int base) {
  std::string text = fmt::format("{:0>{}}", units.get_str(base), places + 1);
  text.insert(text.size() - places, 1, '.');
  return (negative ? "-" : "") + text;
}

// A positive value below 10^-digits. Most come from a cancellation, so that no part of the formula is so
// small.
std::string random_hair(Numbers& numbers, u64 digits) {
  switch (numbers.between(0, 6)) {
    case 0:
      return fmt::format("10^-{}", digits);
    case 1:
      return fmt::format("exp(-{})", 3 * digits);
    case 2:
      return fmt::format("(exp(1e-{0}) - 1 - 1e-{0})", digits / 2 + 1);
    case 3:
      return fmt::format("(1e{0} - sqrt(1e{0}^2 - 1))", digits);
    case 4:
      return fmt::format("(1e-{0} - log(1 + 1e-{0}))", digits / 2 + 1);
    case 5:
      return fmt::format("(1 - agm(1, 1 - pi^-{}))", 3 * digits);
    default:
      return fmt::format("({} + 1/e^{})", kHiddenZero, 3 * digits);
  }
}

std::string digits_or_refusal(const std::string& expression, Job job) try {
  return ConstantRun(Constant::of_expression(expression), job).text;
} catch (const BoundaryError& error) {
  const std::string message = error.what();
  return message.substr(message.find("from "));
}

}  // namespace

TEST_CASE("A value a hair from a boundary gets the digits of its side", "[device][engine][heavy]") {
  Numbers numbers(21);
  for (int trial = 0; trial < trials(100); ++trial) {
    const bool round = trial % 3 == 0;
    const int base = !round && trial % 2 == 0 ? 16 : 10;
    const u64 places = numbers.size(300);
    // The boundary is a whole number of units, or with rounding a half less. Many end in a run of zeros.
    const mpz_class units =
        numbers.size(1'000'000) * whole_power(base, numbers.between(0, 1) * numbers.size(places));
    const bool negative = numbers.between(0, 1) == 0;
    const bool above = numbers.between(0, 1) == 0;
    const u64 distance = 2 * places + (trial % 25 == 0 ? 11'000 : 0) + numbers.size(2000);
    const std::string expression =
        fmt::format("{}(({} - {}) / {}^{} {} {})", negative ? "-" : "", units.get_str(), round ? "1/2" : "0",
                    base, places, above ? '+' : '-', random_hair(numbers, distance));
    CAPTURE(expression, places, base, round);
    const mpz_class expected = above ? units : units - 1;
    REQUIRE(digits_or_refusal(expression, {.digits = places, .base = base, .round = round}) ==
            text_of_units(negative && !(round && expected == 0), expected, places, base));
  }
}

TEST_CASE("The guard digits widen as far as the formula's magnitudes suggest",
          "[device][engine][long][heavy]") {
  for (const auto& [expression, text] : {std::pair{"1 - exp(-100000)", "0.9999"},
                                         {"1 - 10^-2000000", "0.9999"},
                                         {"exp(-10^-20000) + 10^-20000", "1.0000"},
                                         {"1e-25000 / (1 - exp(-1e-25000)) / 3", "0.3333"}}) {
    CAPTURE(expression);
    CHECK(ConstantRun(expression, 4).text == text);
  }
}

TEST_CASE("A refusal names the boundary", "[device][engine][heavy]") {
  CHECK(digits_or_refusal(kHiddenZero, {.digits = 3}) == "from 0");
  CHECK(digits_or_refusal("1 - exp(-1e12)", {.digits = 100}) == "from 1");
  CHECK(digits_or_refusal("exp(-1e12) - 120.25", {.digits = 20}) == "from -120.25");
  CHECK(digits_or_refusal("0.125 + " + kHiddenZero, {.digits = 2, .round = true}) == "from 0.125");
  CHECK(digits_or_refusal("1e50 + 1e-45 + " + kHiddenZero, {.digits = 60}) ==
        "from 10000000000000000000...00000000000000000000." + std::string(40, '0') +
            "... (a number that ends within 60 places)");
}

TEST_CASE("Rounding is to nearest, and an exact half goes to the even digit", "[device][engine]") {
  for (const auto& [expression, text] : {std::pair{"1/8", "0.12"},
                                         {"3/8", "0.38"},
                                         {"-1/8", "-0.12"},
                                         {"1/8 + 1e-99", "0.13"},
                                         {"3/8 - 1e-99", "0.37"},
                                         {"-1/200", "0.00"},
                                         {"-1/1000", "0.00"},
                                         {"-exp(-1e20)", "0.00"},
                                         {"9.995", "10.00"},
                                         {"2/3", "0.67"},
                                         {"1 - exp(-1e12)", "1.00"}}) {
    CAPTURE(expression);
    CHECK(digits_or_refusal(expression, {.digits = 2, .round = true}) == text);
  }
  // Pi's six nines begin at place 762, and an 8 follows them.
  const auto end_of_pi = [](u64 digits) {
    return run({.digits = digits, .device = device(), .round = true}, [](std::string_view) {})
        .last_digits.substr(42);
  };
  CHECK(end_of_pi(760) == "87072113");
  CHECK(end_of_pi(761) == "70721135");
  CHECK(end_of_pi(767) == "35000000");
}

}  // namespace pidigits::test
