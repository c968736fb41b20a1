#include <fmt/format.h>

#include "formula/names.hpp"
#include "support/constants.hpp"
#include "support/reference.hpp"

namespace pidigits::test {
namespace {

struct Expression {
  std::string text;
  Reference value;
};

Expression random_rational(Numbers& numbers, u64 maximum) {
  mpq_class x(numbers.size(maximum), numbers.size(maximum));
  x.canonicalize();
  return {fmt::format("({})", x.get_str()), Reference(x)};
}

template <class Function>
Expression call(const char* name, Function function, const Expression& x) {
  return {fmt::format("{}({})", name, x.text), Reference::of(function, x.value)};
}

// Positive, and within the range of a double.
Expression random_expression(Numbers& numbers, int depth) {
  if (depth == 0) {
    switch (numbers.between(0, 4)) {
      case 0:
        return {"pi", Reference::of(mpfr_const_pi)};
      case 1:
        return call("atan", mpfr_atan, random_rational(numbers, u64{1} << 60));
      default:
        return random_rational(numbers, numbers.between(0, 1) == 0 ? 30 : u64{1} << 50);
    }
  }
  const Expression x = random_expression(numbers, depth - 1);
  const Expression y = random_expression(numbers, static_cast<int>(numbers.between(0, depth - 1)));
  const auto binary = [&](char sign, auto function) {
    return Expression{fmt::format("({} {} {})", x.text, sign, y.text),
                      Reference::of(function, x.value, y.value)};
  };
  const bool moderate = x.value.log2() < 6 && std::abs(y.value.log2()) < 4 && x.value.log2() > -6;
  const u64 kind = numbers.between(0, 9);
  if (kind == 0 && x.value.approximate() > y.value.approximate()) return binary('-', mpfr_sub);
  if (kind == 1) return binary('*', mpfr_mul);
  if (kind == 2) return binary('/', mpfr_div);
  if (kind == 3 && moderate) return binary('^', mpfr_pow);
  if (kind == 4) return call("sqrt", mpfr_sqrt, x);
  if (kind == 5) return call("cbrt", mpfr_cbrt, x);
  if (kind == 6 && moderate) return call("exp", mpfr_exp, x);
  if (kind == 7 && x.value.approximate() > 1) return call("log", mpfr_log, x);
  if (kind == 8)
    return {fmt::format("agm({}, {})", x.text, y.text), Reference::of(mpfr_agm, x.value, y.value)};
  return binary('+', mpfr_add);
}

std::string refusal_of(const std::string& expression) {
  try {
    Constant::of_expression(expression);
  } catch (const InputError& error) {
    return error.what();
  } catch (const LimitError& error) {
    return std::string("limit, ") + error.what();
  }
  return "accepted";
}

}  // namespace

TEST_CASE("Random expressions have MPFR's digits", "[device][formula]") {
  Numbers numbers(61);
  for (int trial = 0; trial < trials(60); ++trial) {
    // The root keeps it off a boundary, where MPFR could not say.
    const Expression x = random_expression(numbers, static_cast<int>(numbers.between(1, 3)));
    const Reference value = Reference::of(mpfr_sub, x.value, Reference::of(mpfr_sqrt_ui, 1009U));
    const Job job{.digits = numbers.size(3000), .base = trial % 4 == 0 ? 16 : 10};
    CAPTURE(x.text, job.digits, job.base);
    const ConstantRun outcome(Constant::of_expression(x.text + " - sqrt(1009)"), job);
    REQUIRE(outcome.text == value.truncated(job.digits, job.base));
  }
}

TEST_CASE("The built-ins have MPFR's digits, by two different formulas", "[device][formula][heavy]") {
  const auto of_rational = [](const char* name, auto function, const char* argument) {
    mpfr_t low;  // gamma and zeta are slow where the result or the argument has the full precision
    mpfr_init2(low, 2500);
    mpfr_set_q(low, mpq_class(argument).get_mpq_t(), MPFR_RNDN);
    function(low, low, MPFR_RNDN);
    Expression result{fmt::format("{}({})", name, argument), Reference::of(mpfr_add_ui, &low[0], 0U)};
    mpfr_clear(low);
    return result;
  };
  const Reference one(1);
  const Reference mean = Reference::of(mpfr_agm, one, Reference::of(mpfr_sqrt_ui, 2U));
  std::vector<Expression> cases{
      {"E", Reference::of(mpfr_exp, one)},
      {"euler", Reference::of(mpfr_const_euler)},
      {"Catalan", Reference::of(mpfr_const_catalan)},
      {"2*phi - 1", Reference::of(mpfr_sqrt_ui, 5U)},
      {"lemniscate / 2", Reference::of(mpfr_div, Reference::of(mpfr_const_pi), mean)},
      of_rational("zeta", mpfr_zeta, "3"),
      of_rational("zeta", mpfr_zeta, "5")};
  for (const char* x : {"1/2", "1/3", "2/3", "1/4", "3/4", "1/6", "5/6", "2/7", "-22/7", "101/3"})
    cases.push_back(of_rational("gamma", mpfr_gamma, x));
  for (const char* x : {"2", "3", "5", "10", "15", "1/7", "1009", "1000001/1000000", "100000000000000000039"})
    cases.push_back(of_rational("log", mpfr_log, x));
  for (const char* x : {"1", "-1/5", "99/100", "-7"}) cases.push_back(of_rational("atan", mpfr_atan, x));
  for (const char* x : {"1/26", "-9/10"}) cases.push_back(of_rational("atanh", mpfr_atanh, x));
  for (const char* x : {"-1", "1/3", "-101/7"}) cases.push_back(of_rational("exp", mpfr_exp, x));
  for (const auto& [text, value] : cases) {
    CAPTURE(text);
    const ConstantRun outcome(text, 600);
    REQUIRE(outcome.text == value.truncated(600, 10));
    // At this size the short one has all the digits.
    REQUIRE(outcome.report.checks.end()[-2].name.ends_with("second_formula"));
  }
}

TEST_CASE("Expressions are read as mathematics is", "[formula]") {
  for (const auto& [expression, digits] : std::initializer_list<std::pair<const char*, const char*>>{
           {"2^3^2", "512.000"},
           {"-2^2", "-4.000"},
           {"2^-2", "0.250"},
           {"2**3**2 - 3!^2", "476.000"},
           {"2^3! + (3!)!", "784.000"},
           {"ArcSin(1) / pi + arccos(1)", "0.500"},
           {"sin(pi) + cos(7 * pi) + log10(1000) + log2(1/8)", "-1.000"},
           {"abs(-2/3) + abs(3 - pi)", "0.808"},
           {"cos(1e-9000)", "0.999"},
           {"tanh(1e5)", "0.999"},
           {"1 - 2 - 3", "-4.000"},
           {"8/4/2", "1.000"},
           {"010 + .5 + 1.", "11.500"},
           {"1.5E+2 - 1e-3", "149.999"},
           {"cbrt(-8)", "-2.000"},
           {"cbrt(-2)", "-1.259"},
           {"(4/9)^(3/2)", "0.296"},
           {"gamma(6)", "120.000"},
           {"-1/10000", "-0.000"},
           {"-exp(-1e6)", "-0.000"},
           {"\tLN( 1 )\n", "0.000"},
           {"agm(3, 3)", "3.000"},
           {"0^pi + (-1)^(1e30 + 1) / 3", "-0.333"},
           {"(-2)^(1/(1e30 + 1))", "-1.000"},
           {"(3 - pi)^(2/(1e30 + 1))", "0.999"},
           {"(3 - pi)^(1e30 + 1)", "-0.000"},
           {"exp(-0.213e20)", "0.000"},
           {"-pi * exp(-1e18) / e", "-0.000"},
           {"exp(-exp(100)) + 2^-1e20", "0.000"},
           {"(-pi)^-(2^62 + 1)", "-0.000"},
           {"2^(-2^62/3)", "0.000"},
           {"1/3 - 1e-99999999999999999999", "0.333"},
           {"(1 + 1e-30)^1e30", "2.718"},
           {"1e-3000 / (sqrt(1 + 1e-3000) - 1) / 3", "0.666"}}) {
    CAPTURE(expression);
    CHECK(ConstantRun(expression, 3).text == digits);
  }
}

TEST_CASE("A bad expression is refused with its column", "[formula]") {
  CHECK(refusal_of("2 * pie") == "column 5: 'pie' is no known name (see 'pidigits constants')");
  CHECK(refusal_of("sqrt(2") == "column 7: expected ')', and found the end");
  CHECK(refusal_of("2 pi") == "column 3: expected an operator or the end, and found 'p'");
  CHECK(refusal_of("1 + 1/(pi - pi)") == "column 6: division by zero");
  CHECK(refusal_of("1/" + kHiddenZero) == "column 2: a divisor cannot be told from zero");
  CHECK(refusal_of("0^-pi") == "column 2: the exponent of 0 is negative");
  CHECK(refusal_of("(-2)^pi") == "column 5: the base of an irrational power is negative");
  CHECK(refusal_of("(-2)^(1/2e30)") == "column 5: a root's argument is negative");
  CHECK(refusal_of("0 * log(3 - pi)") == "column 5: a logarithm's argument is negative");
  CHECK(refusal_of("(-pi)^0.25") == "column 6: a root's argument is negative");
  CHECK(refusal_of("gamma(pi)") == "column 1: gamma takes only a rational argument");
  for (const char* bad :
       {"", ".", "2e", "gamma", "gamma(-3)", "zeta(1)", "zeta(2.5)", "(-1)!", "0.5!", "asin(2)", "acosh(1/2)",
        "tan(pi/2)", "2***2", "atanh(1)", "agm(1)", "agm(-1, e)", "0^-1", "\xcf\x80"})
    CHECK(refusal_of(bad).starts_with("column "));
  CHECK(refusal_of(std::string(300, '-') + "1") == "column 201: the expression is nested more than 200 deep");
  std::string chain = "e";
  for (int i = 0; i < 3000; ++i) chain += "+e";
  CHECK(refusal_of(chain).ends_with("over 2000 operations depend on one another"));
  for (const char* huge : {"10^10^15", "exp(1e14 * pi)", "pi^2^62", "1e99999999999999999999"})
    CHECK_THROWS_AS(ConstantRun(huge, 1), LimitError);
}

TEST_CASE("A repeated part is computed once, and every example is a valid one", "[formula]") {
  CHECK(Constant::of_expression("catalan^2 + CATALAN / log(10) + log(5)").primary.long_steps() == 3);
  for (const Example& example : examples()) CHECK(refusal_of(std::string(example.expression)) == "accepted");
}

}  // namespace pidigits::test
