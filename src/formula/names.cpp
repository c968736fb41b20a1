#include "formula/names.hpp"

namespace pidigits {
namespace {

using Arguments = std::span<const Value>;

Name constant_name(std::string_view name, Value (Builtins::*constant)() const) {
  return {name, 0, [constant](const Builtins& builtins, Arguments) { return (builtins.*constant)(); }};
}

Name function_name(std::string_view name, Value (Builtins::*function)(const Value&) const) {
  return {name, 1, [function](const Builtins& builtins, Arguments x) { return (builtins.*function)(x[0]); }};
}

}  // namespace

std::span<const Name> names() {
  static const Name kNames[] = {
      constant_name("pi", &Builtins::pi),
      constant_name("e", &Builtins::e),
      constant_name("phi", &Builtins::phi),
      constant_name("euler", &Builtins::euler),
      constant_name("catalan", &Builtins::catalan),
      constant_name("lemniscate", &Builtins::lemniscate),
      {"sqrt", 1, [](const Builtins&, Arguments x) { return sqrt(x[0]); }},
      {"cbrt", 1, [](const Builtins&, Arguments x) { return root(x[0], 3); }},
      {"agm", 2, [](const Builtins&, Arguments x) { return agm(x[0], x[1]); }},
      function_name("exp", &Builtins::exp),
      function_name("log", &Builtins::log),
      function_name("ln", &Builtins::log),
      function_name("atan", &Builtins::atan),
      function_name("atanh", &Builtins::atanh),
      function_name("gamma", &Builtins::gamma),
      function_name("zeta", &Builtins::zeta),
  };
  return kNames;
}

std::span<const Example> examples() {
  static constexpr Example kExamples[] = {
      {"pi", "Chudnovsky's series", "BBP"},
      {"e", "Taylor's series", "the series of 1/e"},
      {"phi", "sqrt(5), by Newton", "sqrt(125)"},
      {"euler", "Brent-McMillan, refined", "Brent-McMillan, original"},
      {"catalan", "Pilehrood's series", "Zuniga's series"},
      {"lemniscate", "Zuniga's series", "Ebisu's series"},
      {"zeta(3)", "Zuniga's series 2023-vi", "Zuniga's series 2023-v"},
      {"zeta(5)", "Sun's series (may be unproved)", "Zhao's series (likewise)"},
      {"gamma(1/3)", "Guillera's series", "Brown's series"},
      {"gamma(1/4)", "from lemniscate and pi", "their second formulas"},
      {"gamma(2/7)", "the incomplete gamma function", "another cut-off"},
      {"sqrt(2)", "Newton's iteration", "its square"},
      {"cbrt(2)", "Newton's iteration", "its cube"},
      {"log(2)", "Zuniga's series", "others of that family"},
      {"log(1009)", "Zuniga's series", "others of that family"},
      {"atanh(1/5)", "as a logarithm", "likewise"},
      {"atan(1/5)", "Euler's series", "the angle in two parts"},
      {"exp(1/3)", "Taylor's series", "the series of exp(-1/3)"},
      {"agm(1, 2)", "the arithmetic-geometric mean", "recomputation"},
      {"log(pi)", "the arithmetic-geometric mean", "second formulas for its parts"},
      {"exp(pi)", "Newton's iteration on log", "second formulas for its parts"},
  };
  return kExamples;
}

}  // namespace pidigits
