#include <fmt/format.h>

#include "platform/error.hpp"
#include "support/constants.hpp"
#include "support/reference.hpp"

namespace pidigits::test {
namespace {

// The fraction, or "" for a value that is not known to be rational.
std::string exact_value(const std::string& expression) {
  const Constant constant = Constant::of_expression(expression);
  const Node& root = constant.primary.root();
  return root.operation == Operation::rational ? root.number.get_str() : "";
}

struct Sampled {
  std::string text;
  Reference value;
};

// From so few parts that they often cancel. MPFR's value is not a number where it is undefined.
Sampled random_identity(Numbers& numbers, int depth) {
  if (depth == 0) {
    const std::array kSmall{"-2", "-1", "1/2", "2", "3", "4"};
    const u64 choice = numbers.between(0, kSmall.size());
    if (choice == kSmall.size()) return {"pi", Reference::of(mpfr_const_pi)};
    return {fmt::format("({})", kSmall.at(choice)), Reference(mpq_class(kSmall.at(choice)))};
  }
  const Sampled x = random_identity(numbers, depth - 1);
  const Sampled y = numbers.between(0, 2) == 0
                        ? x
                        : random_identity(numbers, static_cast<int>(numbers.between(0, depth - 1)));
  const auto unary = [&](const char* name, auto function) {
    return Sampled{fmt::format("{}({})", name, x.text), Reference::of(function, x.value)};
  };
  const auto binary = [&](char sign, auto function) {
    return Sampled{fmt::format("({} {} {})", x.text, sign, y.text),
                   Reference::of(function, x.value, y.value)};
  };
  const u64 kind = numbers.between(0, 9);
  if (kind == 0) return binary('+', mpfr_add);
  if (kind == 1) return binary('-', mpfr_sub);
  if (kind == 2) return binary('/', mpfr_div);
  if (kind == 3) return unary("cbrt", mpfr_cbrt);
  if (kind == 4 && x.value.log2() < 3) return unary("exp", mpfr_exp);
  if (kind == 5 && x.value.approximate() > 1e-9) return unary("log", mpfr_log);
  if (kind <= 7 && x.value.approximate() > 1e-9) return unary("sqrt", mpfr_sqrt);
  return binary('*', mpfr_mul);
}

}  // namespace

TEST_CASE("Plain identities are exact", "[formula]") {
  for (const auto& [expression, value] : std::initializer_list<std::pair<const char*, const char*>>{
           {"sqrt(2)^2", "2"},
           {"sqrt(2) * sqrt(3) / sqrt(24)", "1/2"},
           {"cbrt(-2)^3 + cbrt(2) + cbrt(-2)", "-2"},
           {"(1 + sqrt(2)) * (1 - sqrt(2))", "-1"},
           {"phi^2 - phi", "1"},
           {"phi - 1/phi", "1"},
           {"sqrt(1 + pi)^2 - pi", "1"},
           {"sqrt(pi^2) / pi", "1"},
           {"(pi + 1e-999999) - pi - 1e-999999", "0"},
           {"0*pi + 0^pi + 1^pi + pi^0", "2"},
           {"(2 + 2*e) / (1 + e)", "2"},
           {"log(e) + log(sqrt(e)) + log(exp(3))", "9/2"},
           {"exp(1) - e", "0"},
           {"exp(1/3)^3 / e", "1"},
           {"exp(pi) * exp(-pi)", "1"},
           {"exp(log(7/3))", "7/3"},
           {"e^log(pi + 1) - pi", "1"},
           {"log(6) - log(2) - log(3)", "0"},
           {"log(1e5000) / log(10)", "5000"},
           {"(2^sqrt(2))^sqrt(2)", "4"},
           {"2^(log(8) / log(2))", "8"},
           {"10^20000000 * 10^-20000000", "1"},
           {"4 * atan(1) / pi", "1"},
           {"atan(1/5) + atan(-1/5)", "0"},
           {"gamma(1/2)^2 / pi", "1"},
           {"catalan / catalan + zeta(3) - zeta(3)", "1"},
           {"agm(pi, pi) / pi", "1"},
           {"sqrt(sqrt(2)^2 - 2)", "0"},
           // These would be 1, if signs were ignored.
           {"sqrt((3 - pi)^2) / (3 - pi)", ""},
           {"sqrt(log(1/2)^2) / log(1/2)", ""},
           {"exp(log(atan(-1/5)^2) / 2) / atan(-1/5)", ""}}) {
    CAPTURE(expression);
    CHECK(exact_value(expression) == value);
  }
}

TEST_CASE("An identity holds only where its parts are defined", "[formula]") {
  for (const std::string& expression :
       {std::string("sqrt(3 - pi)^2 + pi"), std::string("exp(log(3 - pi)) + pi"), std::string("0 * sqrt(-e)"),
        kHiddenZero + "/" + kHiddenZero}) {
    CAPTURE(expression);
    CHECK_THROWS_AS(Constant::of_expression(expression), InputError);
  }
}

TEST_CASE("Whatever is found to be rational has MPFR's value", "[formula]") {
  Numbers numbers(12);
  int found = 0;
  for (int trial = 0; trial < trials(300); ++trial) {
    const auto [text, value] = random_identity(numbers, static_cast<int>(numbers.between(2, 4)));
    CAPTURE(text);
    try {
      const std::string exact = exact_value(text);
      if (exact.empty()) continue;
      found += text.find_first_of("stlp") != std::string::npos ? 1 : 0;
      REQUIRE(Reference::of(mpfr_sub, value, Reference(mpq_class(exact))).log2() < -1000);
    } catch (const InputError& error) {
      REQUIRE(std::string(error.what()).ends_with("division by zero"));
    }
  }
  CHECK(found > trials(30));
}

}  // namespace pidigits::test
