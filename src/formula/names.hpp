// The names that an expression may use.
#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "formula/builtins.hpp"

namespace pidigits {

struct Name {
  std::string_view name;
  std::size_t arguments;
  std::function<Value(const Builtins&, std::span<const Value>)> value;
};

std::span<const Name> names();

// An entry of `pidigits constants`.
struct Example {
  std::string_view expression;
  std::string_view formula;
  std::string_view check;
};

// One for each name and each formula that it has.
std::span<const Example> examples();

}  // namespace pidigits
