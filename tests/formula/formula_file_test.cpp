#include <fmt/ranges.h>

#include "support/constants.hpp"
#include "support/program.hpp"

namespace pidigits::test {
namespace {

Constant of_formula(const std::string& formula) {
  return Constant::of_file_text("{Formula : " + formula + "}", "test", ConfigSyntax::cfg);
}

std::string file_refusal(const std::string& formula) {
  try {
    of_formula(formula);
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

constexpr const char* kUnscaled = "CoefficientP:1 CoefficientQ:0 CoefficientD:1 ";

}  // namespace

TEST_CASE("Each function of a formula file has its expression's value", "[formula]") {
  const std::string unscaled = kUnscaled;
  for (const auto& [formula, expression] : std::initializer_list<std::pair<std::string, const char*>>{
           {"{LinearCombination:[[3 {Pi:{Power:-1}}][-2 {E:{}}]]}", "3/pi - 2*e"},
           {"{Multiply:[{GoldenRatio:{}} {Zeta3:{}} {Integer:-9223372036854775808}]}", "phi*zeta(3)*-2^63"},
           {"{Divide:[{Sqrt:2} {Invsqrt:{Square:{Catalan:{}}}}]}", "sqrt(2)*catalan"},
           {"{Shift:[{InvNthRoot:[5 {Reciprocal:{Log2:{}}}]} -3]}", "log(2)^0.2/8"},
           {"{Power:[{Lemniscate:{Algorithm:\"gauss\"}} -3]}", "lemniscate^-3"},
           {"{Power:{Base:{Pi:{}} Exponent:{EulerGamma:{}} Pi:\"pi\"}}", "pi^euler"},
           {"{Exp:{x:{Log:{x:{AGM:3}}} Pi:\"pi\" Log2:\"log2\"}}", "agm(1, 3)"},
           {"{Log-AGM:{Argument:{AGM:[2 {Gamma:{Numerator:1 Denominator:5}}]}}}", "log(agm(2, gamma(0.2)))"},
           {"{ArcCoth:{Coefficient:18 x:26}}", "18*atanh(1/26)"},
           {"{ArcSinh:{Sinh:{ArcCosh:{Cosh:{ArcTanh:{Tanh:{E:{}}}}}}}}", "e"},
           {"{Multiply:[{Sech:2} {Coth:2} {ArcCsch:2}]}", "2/(e^2 - e^-2) * log(phi)"},
           {"{LinearCombination:[[8 {ArcSinlemn:{x:1 y:2}}] [4 {ArcSinlemn:{Coefficient:1 x:7 y:23}}]]}",
            "lemniscate"},
           {"{Scope:{Locals:[{a:3} {b:{Scope:{Locals:{a:{Sqrt:\"a\"}} Formula:\"a\"}}}] "
            "Formula:{Divide:[\"b\" \"a\"]}}}",
            "3^-0.5"},
           {"{SeriesHyperdescent:{Power:-1 CoefficientP:1 CoefficientQ:1 CoefficientD:2 PolynomialP:[1] "
            "PolynomialQ:[0 -1]}}",
            "2*e"},
           {"{SeriesHypergeometric:{" + unscaled +
                "PolynomialP:[-28 176] PolynomialQ:[135 -972 972] PolynomialR:[0 -2 4]}}",
            "log(3)"},
           {"{SeriesBinaryBBP:{" + unscaled +
                "Alternating:true PowerCoef:-2 PowerShift:1 PolynomialP:[1] PolynomialQ:[-1 2]}}",
            "-atan(1/2)"}}) {
    CAPTURE(formula);
    CHECK(ConstantRun(of_formula(formula), {.digits = 200}).text == ConstantRun(expression, 200).text);
  }
}

TEST_CASE("A formula file is the same however it was saved", "[formula]") {
  const std::string clean =
      "{\nNameShort : \"\\\"r\\\" // }\"\n// a comment\nFormula : {Sqrt : 2}\n}\nanything";
  const auto with_line_end = [&](const std::string& end) {
    std::string text;
    for (const char letter : clean) text += letter == '\n' ? end : std::string(1, letter);
    return text;
  };
  std::string wide = "\xff\xfe";
  for (const char letter : clean) wide += {letter, '\0'};
  const Scratch scratch;
  const auto identity_of = [&](const std::string& name, const std::string& text) {
    scratch.write(name, text);
    return Constant::of_file(scratch.path(name)).identity;
  };
  const std::string identity = identity_of("a.cfg", clean);
  for (const std::string& text :
       {"\xef\xbb\xbf" + with_line_end("\r\n"), with_line_end("\r"), with_line_end("\n\t\xc2\xa0"), wide})
    CHECK(identity_of("a.cfg", text) == identity);
  CHECK(identity_of("a.JSON", "{\"Name\": \"\xe2\x88\x9a\", // root\n \"Formula\": {\"Sqrt\": 2}}") ==
        identity);
  CHECK(identity_of("a.cfg", "{Formula:{Sqrt:3}}") != identity);
  CHECK_THROWS_AS(identity_of("a.cfg", std::string(Constant::kMaxFileBytes + 1, ' ')), InputError);
  CHECK_THROWS_AS(Constant::of_file(scratch.path("missing.cfg")), FileError);
}

TEST_CASE("A series of degree 66 is summed", "[device][formula][heavy]") {
  const auto power = [](std::size_t degree, int coefficient) {
    return fmt::format("[{} {}]", fmt::join(std::vector(degree, 0), " "), coefficient);
  };
  const Constant sum =  // of k^65 / (2^k k^66)
      of_formula(fmt::format("{{SeriesHypergeometric:{{{} PolynomialP:{} PolynomialQ:{} PolynomialR:{}}}}}",
                             kUnscaled, power(65, 1), power(66, 2), power(66, 1)));
  CHECK((ConstantRun(sum, {.digits = 12'000}).text == ConstantRun("log(2)", 12'000).text));
}

TEST_CASE("A series that telescopes or ends is exact", "[formula]") {
  const auto sum_of = [](const std::string& polynomials) {
    return of_formula(std::string("{SeriesHypergeometric:{") + kUnscaled + polynomials + "}}")
        .primary.root()
        .number.get_str();
  };
  CHECK(sum_of(" PolynomialP:[0 1] PolynomialQ:[0 2] PolynomialR:[0 1]") == "1");         // 1 / 2^k
  CHECK(sum_of(" PolynomialP:[0 0 1] PolynomialQ:[-3] PolynomialR:[1]") == "-3/32");      // k^2 / (-3)^k
  CHECK(sum_of(" PolynomialP:[-1 1] PolynomialQ:[0 1] PolynomialR:[1]") == "1");          // (k - 1) / k!
  CHECK(sum_of(" PolynomialP:[11 -1] PolynomialQ:[0 1] PolynomialR:[11 -1]") == "1023");  // 10 choose k
  CHECK_THROWS_AS(sum_of(" PolynomialP:[1] PolynomialQ:[1] PolynomialR:[2]"), InputError);
}

TEST_CASE("A formula file's exact numbers are limited together", "[formula]") {
  const auto refusal_with = [](const std::string& local) {
    std::string locals = "{a:{Shift:[1 3999999]}}";
    for (int i = 0; i < 40'000; ++i) locals += "{b:" + local + "}";
    return file_refusal("{Scope:{Locals:[" + locals + "] Formula:1}}");
  };
  for (const char* local : {"{Shift:[1 3999999]}", R"({Sqrt:"a"})"})
    CHECK(refusal_with(local) == "line 1: the formula's exact numbers have over 160 million digits together");
}

TEST_CASE("A bad formula file is refused with its line", "[formula]") {
  const std::string descent = std::string("{Sqrt:\n{SeriesHyperdescent:{") + kUnscaled + "\nPolynomialP:[1] ";
  CHECK(file_refusal("\r\n{Sqrt:\r\n{Root:2}}") == "line 3: 'Root' is no known function");
  CHECK(file_refusal("{Sqrt:\n{Sqrt:-1}}") == "line 2: a root's argument is negative");
  CHECK(file_refusal("{Pi:{power:-1}}") == "line 1: 'power' is no parameter of Pi");
  CHECK(file_refusal("{Sqrt:1.5}") == "line 1: '1.5' is no integer, and a name needs quotes");
  CHECK(file_refusal("{Sqrt:9223372036854775808}") ==
        "line 1: 9223372036854775808 is beyond the 64-bit integers");
  CHECK(file_refusal("{Sqrt:2 Sqrt:3}") == "line 1: the key 'Sqrt' is given twice");
  CHECK(file_refusal("{Sqrt:\n\"x\"}") == "line 2: no local is named \"x\"");
  CHECK(file_refusal("{Sqrt:2") == "line 1: the file is cut short: expected a key or '}'");
  CHECK(has(file_refusal("{Divide:[1, 2]}"), "named .json"));
  CHECK(file_refusal(descent + "}}}") == "line 2: SeriesHyperdescent lacks the parameter PolynomialQ");
  CHECK(file_refusal(descent + "PolynomialQ:[-3 1]}}}") ==
        "line 2: the series has a pole: Q is zero at k = 3");
  CHECK_THROWS_WITH(of_formula(std::string("{SeriesHypergeometric:{") + kUnscaled +
                               "PolynomialP:[1] PolynomialQ:[1000000] PolynomialR:[999999]}}"),
                    "line 1: the series needs more than 2^27 terms for its first 150 digits");
  CHECK(file_refusal(std::string(300, '[')) == "line 1: the file is nested more than 200 deep");
}

}  // namespace pidigits::test
