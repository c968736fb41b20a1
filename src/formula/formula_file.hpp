// What a y-cruncher formula file means. docs/constants.md lists its functions.
#pragma once

#include "formula/builtins.hpp"
#include "formula/config.hpp"

namespace pidigits {

// Of the file's "Formula" member. Throws InputError, with the line.
Value formula_value(const Config& formula, const Builtins& builtins);

}  // namespace pidigits
