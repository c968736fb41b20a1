// Hex digits beside the decimals of one run.
#include <gmpxx.h>

#include "platform/error.hpp"
#include "support/constants.hpp"

namespace pidigits::test {
namespace {

struct TwoBaseRun {
  explicit TwoBaseRun(Job job) {
    job.device = device();
    job.with_hex = true;
    const HexSinks sinks{[&](std::string_view integer_part) { hex = std::string(integer_part) + '.'; },
                         [&](std::string_view piece) { hex += piece; }};
    report = run(
        job, [&](std::string_view piece) { decimal += piece; }, {}, {}, {}, sinks);
    decimal = report.integer_part + '.' + decimal;
  }

  std::string decimal, hex;
  Report report;
};

}  // namespace

TEST_CASE("Decimals are worth as many hex places as their power of ten holds powers of 16") {
  for (u64 decimals = 0; decimals < 3000; ++decimals) {
    mpz_class power;
    mpz_ui_pow_ui(power.get_mpz_t(), 10, decimals);
    REQUIRE(hex_places(decimals) == (mpz_sizeinbase(power.get_mpz_t(), 2) - 1) / 4);
  }
  CHECK(hex_places(1'000'000'000'000'000'000) == 830'482'023'721'840'586);
}

TEST_CASE("Hex digits beside decimals are those of a run of their own", "[device][engine][heavy]") {
  const std::string expression =
      GENERATE("pi", "e", "-1e30*sqrt(2)", "22/7", "1/10", "-3/4096", "pi/1e9000", "1 - 1e-20000");
  const u64 digits = GENERATE(2, 3, 41, 761, 5000);
  CAPTURE(expression, digits);
  const Constant constant = Constant::of_expression(expression);
  const TwoBaseRun both({.digits = digits, .constant = &constant});
  const ConstantRun hex(constant, {.digits = hex_places(digits), .base = 16});
  CHECK((both.decimal == ConstantRun(constant, {.digits = digits}).text));
  CHECK((both.hex == hex.text));
  REQUIRE(both.report.hex);
  CHECK(both.report.hex->digit_hash == hex.report.digit_hash);
  CHECK(both.report.hex->digit_counts == hex.report.digit_counts);
  CHECK(both.report.check_names().back() == "hex_conversion");
  CHECK(both.report.memory.device_peak == both.report.memory.device_planned);
}

TEST_CASE("Each base has its own boundaries", "[device][engine]") {
  const auto both_of = [](const std::string& expression) {
    const Constant constant = Constant::of_expression(expression);
    const TwoBaseRun both({.digits = 4, .constant = &constant});
    return both.decimal + ' ' + both.hex;
  };
  CHECK(both_of("-0.2 + exp(-100)") == "-0.1999 -0.333");
  CHECK(both_of("1/4096 - exp(-100)") == "0.0002 0.000");
  CHECK(both_of("1/4096 + exp(-100)") == "0.0002 0.001");
  CHECK_THROWS_WITH(both_of(kHiddenZero + " + 1/4096"), Catch::Matchers::EndsWith("from hex 0.001"));
}

TEST_CASE("Few guard digits never give a wrong hex digit", "[device][engine][heavy]") {
  const std::string longest = TwoBaseRun({.digits = 400}).hex;
  for (u64 digits = 2; digits < 200; ++digits) {
    CAPTURE(digits);
    REQUIRE(TwoBaseRun({.digits = digits, .guard_digits = 1}).hex ==
            longest.substr(0, 2 + hex_places(digits)));
  }
}

TEST_CASE("A flipped bit among the hex digits is caught, and no digit of either base leaves",
          "[device][engine]") {
  bool delivered = false;
  const DigitSink sink = [&](std::string_view) { delivered = true; };
  const Job job{.digits = 30'000, .device = device(), .fault = Fault::hex_conversion, .with_hex = true};
  CHECK_THROWS_WITH(run(job, sink, {}, {}, sink, {sink, sink}),
                    Catch::Matchers::StartsWith("the hex_conversion check failed"));
  CHECK(!delivered);
  CHECK_THROWS_AS(run({.digits = 5, .base = 16, .with_hex = true}, sink), InputError);
}

}  // namespace pidigits::test
