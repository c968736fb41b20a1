// The constants and functions that expressions and formula files may name.
#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "formula/builtins.hpp"

namespace pidigits {

struct Name {
  std::string_view in_expressions;  // in lower case; empty where they do not have it
  std::string_view in_files;        // as y-cruncher spells it; empty where its syntax is a special one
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
