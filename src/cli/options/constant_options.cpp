#include "cli/options/constant_options.hpp"

#include "formula/located.hpp"
#include "output/file_claims.hpp"

namespace pidigits::cli {

Option ConstantOptions::expression_option() {
  return text_option("--constant", "EXPRESSION",
                     "Another number than pi: e, \"sqrt(2)\", \"pi^e\" (see 'pidigits constants')",
                     expression_);
}

Option ConstantOptions::file_option() {
  return input_option("--formula", "The same, from a y-cruncher formula file (.cfg)", file_);
}

std::unique_ptr<const Constant> ConstantOptions::chosen() const {
  if (!expression_.empty() && !file_.empty())
    throw InputError("give either --constant or --formula, not both");
  if (expression_.empty() && file_.empty()) return nullptr;
  refuse_printing_into("--formula", file_);
  auto constant = std::make_unique<const Constant>(
      file_.empty() ? at_location("--constant", [&] { return Constant::of_expression(expression_); })
                    : Constant::of_file(file_));
  return constant->is_pi() ? nullptr : std::move(constant);
}

}  // namespace pidigits::cli
