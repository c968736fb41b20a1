// pidigits constants: the names and functions that --constant takes.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/console.hpp"
#include "engine/run.hpp"
#include "formula/constant.hpp"
#include "formula/names.hpp"
#include "report/json.hpp"

namespace pidigits::cli {
namespace {

constexpr const char* kExpressionHelp = R"help(
The cost is the work for ten million places, without the check, where that for pi is 1.

Functions: {}.
All take any value, but gamma a rational, and zeta and n! an integer. 'arcsin' is asin, and so on.
Join them with + - * / ^ and brackets. Integers and decimals, such as 0.5 or 1e6, are exact.
  pidigits 1000 --constant "exp(pi*sqrt(163))"
)help";

Exit list_constants(bool json) {
  constexpr u64 kCostDigits = 10'000'000;
  constexpr const char* kRow = "{:<12} {:>6}  {:<32} {}\n";
  std::string table = fmt::format(kRow, "constant", "cost", "formula", "checked by");
  std::vector<Json> rows;
  for (const auto& [expression, formula, check] : examples()) {
    const Constant constant = Constant::of_expression(expression);
    const double cost = relative_cost({.digits = kCostDigits, .constant = &constant});
    table += fmt::format(kRow, expression, fmt::format("{:.1f}", cost), formula, check);
    rows.push_back(Json::object({{"expression", constant.name},
                                 {"formula", std::string(formula)},
                                 {"check", std::string(check)},
                                 {"cost", cost}}));
  }
  std::vector<Json> known;
  std::vector<std::string_view> functions;
  for (const Name& name : names()) {
    if (name.in_expressions.empty()) continue;
    if (name.arguments != 0) functions.push_back(name.in_expressions);
    known.push_back(
        Json::object({{"name", std::string(name.in_expressions)}, {"arguments", name.arguments}}));
  }
  print(json ? json_text({{"constants", rows}, {"names", known}})
             : table + fmt::format(kExpressionHelp, fmt::join(functions, " ")));
  return Exit::done;
}

}  // namespace

Command constants_command() {
  const auto json = std::make_shared<bool>(false);
  return {.name = "constants",
          .summary = "List the constants and functions, with their formulas and costs",
          .examples = {"pidigits constants"},
          .options = {json_flag(*json)},
          .action = [json] { return list_constants(*json); }};
}

}  // namespace pidigits::cli
