#include "formula/names.hpp"

namespace pidigits {
namespace {

using Arguments = std::span<const Value>;

Name constant_name(std::string_view in_expressions, std::string_view in_files,
                   Value (Builtins::*constant)() const) {
  return {in_expressions, in_files, 0, [=](const Builtins& b, Arguments) { return (b.*constant)(); }};
}

Name function_name(std::string_view in_expressions, std::string_view in_files,
                   Value (Builtins::*f)(const Value&) const) {
  return {in_expressions, in_files, 1, [=](const Builtins& b, Arguments x) { return (b.*f)(x[0]); }};
}

}  // namespace

std::span<const Name> names() {
  static const Name kNames[] = {
      constant_name("pi", "Pi", &Builtins::pi),
      constant_name("e", "E", &Builtins::e),
      constant_name("phi", "GoldenRatio", &Builtins::phi),
      constant_name("euler", "EulerGamma", &Builtins::euler),
      constant_name("catalan", "Catalan", &Builtins::catalan),
      constant_name("lemniscate", "Lemniscate", &Builtins::lemniscate),
      {"", "Zeta3", 0, [](const Builtins& b, Arguments) { return b.zeta(3); }},
      {"", "Log2", 0, [](const Builtins& b, Arguments) { return b.log(2); }},

      {"sqrt", "Sqrt", 1, [](const Builtins&, Arguments x) { return sqrt(x[0]); }},
      {"cbrt", "", 1, [](const Builtins&, Arguments x) { return root(x[0], 3); }},
      {"", "Invsqrt", 1, [](const Builtins&, Arguments x) { return root(x[0], -2); }},
      {"", "Square", 1, [](const Builtins&, Arguments x) { return x[0] * x[0]; }},
      {"", "Reciprocal", 1, [](const Builtins&, Arguments x) { return 1 / x[0]; }},
      {"agm", "", 2, [](const Builtins&, Arguments x) { return agm(x[0], x[1]); }},
      function_name("exp", "Exp", &Builtins::exp),
      function_name("log", "Log", &Builtins::log),
      function_name("ln", "", &Builtins::log),
      {"log2", "", 1, [](const Builtins& b, Arguments x) { return b.log(x[0]) / b.log(2); }},
      {"log10", "Log10", 1, [](const Builtins& b, Arguments x) { return b.log(x[0]) / b.log(10); }},
      {"abs", "Abs", 1, [](const Builtins&, Arguments x) { return absolute(x[0]); }},
      function_name("sin", "Sin", &Builtins::sin),
      function_name("cos", "Cos", &Builtins::cos),
      function_name("tan", "Tan", &Builtins::tan),
      function_name("asin", "ArcSin", &Builtins::asin),
      function_name("acos", "ArcCos", &Builtins::acos),
      function_name("atan", "ArcTan", &Builtins::atan),
      function_name("gamma", "", &Builtins::gamma),
      function_name("zeta", "", &Builtins::zeta),

      function_name("sinh", "Sinh", &Builtins::sinh),
      function_name("cosh", "Cosh", &Builtins::cosh),
      function_name("tanh", "Tanh", &Builtins::tanh),
      {"", "Csch", 1, [](const Builtins& b, Arguments x) { return 1 / b.sinh(x[0]); }},
      {"", "Sech", 1, [](const Builtins& b, Arguments x) { return 1 / b.cosh(x[0]); }},
      {"", "Coth", 1, [](const Builtins& b, Arguments x) { return 1 / b.tanh(x[0]); }},
      function_name("asinh", "ArcSinh", &Builtins::asinh),
      function_name("acosh", "ArcCosh", &Builtins::acosh),
      function_name("atanh", "ArcTanh", &Builtins::atanh),
      {"", "ArcCsch", 1, [](const Builtins& b, Arguments x) { return b.asinh(1 / x[0]); }},
      {"", "ArcSech", 1, [](const Builtins& b, Arguments x) { return b.acosh(1 / x[0]); }},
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
      {"zeta(7)", "Borwein's series", "more of its terms"},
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
      {"agm(1, 2)", "the arithmetic-geometric mean", "residues, and its roots' squares"},
      {"log(pi)", "Newton's iteration on exp", "second formulas for its parts"},
      {"exp(pi)", "the bit-burst method", "likewise"},
      {"sin(1)", "Taylor's series", "half the angle, doubled"},
      {"sin(e)", "the bit-burst method", "second formulas for its parts"},
      {"atan(e)", "Newton's iteration on sin and cos", "likewise"},
  };
  return kExamples;
}

}  // namespace pidigits
