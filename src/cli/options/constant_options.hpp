// --constant and --formula, for the commands that take them.
#pragma once

#include <memory>

#include "cli/options/command.hpp"
#include "formula/constant.hpp"

namespace pidigits::cli {

class ConstantOptions {
 public:
  Option expression_option();
  Option file_option();

  // Empty without --formula.
  const std::string& file() const { return file_; }

  // None for pi. Throws as Constant does.
  std::unique_ptr<const Constant> chosen() const;
  bool is_given() const { return !expression_.empty() || !file_.empty(); }

 private:
  std::string expression_, file_;
};

}  // namespace pidigits::cli
