// The functions of any value, at random arguments and precisions.
#include <fmt/format.h>

#include "engine/significant.hpp"
#include "support/constants.hpp"
#include "support/reference.hpp"

namespace pidigits::test {
namespace {

struct FunctionCase {
  const char* name;
  int (*reference)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
  int max_log2;  // of an argument's size
  bool takes_negatives = true;
  int offset = 0;
};

constexpr FunctionCase kFunctionCases[] = {
    {"exp", mpfr_exp, 9},          {"log", mpfr_log, 400, false},
    {"log2", mpfr_log2, 9, false}, {"log10", mpfr_log10, 9, false},
    {"sin", mpfr_sin, 400},        {"cos", mpfr_cos, 400},
    {"tan", mpfr_tan, 40},         {"asin", mpfr_asin, 0},
    {"acos", mpfr_acos, 0},        {"atan", mpfr_atan, 400},
    {"sinh", mpfr_sinh, 8},        {"cosh", mpfr_cosh, 8},
    {"tanh", mpfr_tanh, 6},        {"asinh", mpfr_asinh, 90},
    {"atanh", mpfr_atanh, 0},      {"acosh", mpfr_acosh, 90, false, 1}};

}  // namespace

TEST_CASE("Functions of random values have MPFR's digits", "[device][formula][heavy]") {
  Numbers numbers(62);
  for (int trial = 0; trial < trials(64); ++trial) {
    const FunctionCase& function = kFunctionCases[trial % std::size(kFunctionCases)];
    // Below 1, then scaled.
    const mpz_class top = mpz_of(numbers.size(u64{1} << 62));
    mpq_class ratio(top, top + mpz_of(numbers.size(u64{1} << 62)));
    ratio.canonicalize();
    const bool is_root = numbers.between(0, 2) != 0;
    const int sign = function.takes_negatives && numbers.between(0, 1) == 0 ? -1 : 1;
    const int shift = numbers.between(0, 1) == 0 ? static_cast<int>(numbers.between(0, function.max_log2))
                                                 : 1 - static_cast<int>(numbers.size(2000));
    Reference x = is_root ? Reference::of(mpfr_sqrt, Reference(ratio)) : Reference(ratio);
    x = Reference::of(mpfr_add_si, Reference::of(mpfr_mul_si, Reference::of(mpfr_mul_2si, x, shift), sign),
                      function.offset);
    // The root of 1009 keeps it off a boundary, where MPFR could not say.
    const std::string text = fmt::format("{}({} * {}({}) * 2^{} + {}) - sqrt(1009)", function.name, sign,
                                         is_root ? "sqrt" : "", ratio.get_str(), shift, function.offset);
    const Reference value =
        Reference::of(mpfr_sub, Reference::of(function.reference, x), Reference::of(mpfr_sqrt_ui, 1009U));
    const u64 digits = trial % 3 == 0 ? numbers.size(6000) : numbers.between(1, 6000);
    CAPTURE(text, digits);
    REQUIRE(ConstantRun(text, digits).text == value.truncated(digits, 10));
  }
}

TEST_CASE("Zeta of any integer and gamma of any rational have MPFR's digits", "[device][formula][heavy]") {
  const auto reference = [](auto function, const char* argument) {
    mpfr_t low;  // these are slow at the full precision
    mpfr_init2(low, 3000);
    mpfr_set_q(low, mpq_class(argument).get_mpq_t(), MPFR_RNDN);
    function(low, low, MPFR_RNDN);
    const Reference result = Reference::of(mpfr_add_ui, &low[0], 0U);
    mpfr_clear(low);
    return result.truncated(500, 10);
  };
  for (const char* n : {"2", "4", "7", "12", "33", "100", "1001"})
    CHECK(ConstantRun(fmt::format("zeta({})", n), 500).text == reference(mpfr_zeta, n));
  for (const char* x :
       {"1/1000000000000000000000007", "-24570247382208006230394541/10000000000000000000000000", "1001/17"})
    CHECK(ConstantRun(fmt::format("gamma({})", x), 500).text == reference(mpfr_gamma, x));
}

TEST_CASE("A value's scientific form has one digit before the point", "[formula]") {
  for (const auto& [expression, digits, exponent] :
       std::initializer_list<std::tuple<const char*, const char*, i64>>{
           {"exp(-1000)", "5.0759", -435},
           {"-pi/1000", "-3.1415", -3},
           {"1000", "1.0000", 3},
           {"1 - 1e-50", "9.9999", -1},
           {"10 - exp(-200)", "9.9999", 0},
           {"pi - pi", "0.0000", 0},
           {"1000!", "4.0238", 2567},
           {"exp(1e10)", "1.0777", 4342944819},
           {"2^(2^40)", "8.0572", 330985980541}}) {
    CAPTURE(expression);
    const ScientificForm form = scientific_form(Constant::of_expression(expression));
    CHECK(form.exponent == exponent);
    CHECK(ConstantRun(form.significand, {.digits = 4}).text == digits);
  }
  CHECK_THROWS_AS(scientific_form(Constant::of_expression(kHiddenZero)), InputError);
}

}  // namespace pidigits::test
