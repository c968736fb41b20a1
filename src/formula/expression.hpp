// Reads an expression such as 16*atan(1/5) - 4*atan(1/239).
#pragma once

#include <string_view>

#include "formula/builtins.hpp"

namespace pidigits {

// Throws InputError, with the column.
Value parse_expression(std::string_view text, const Builtins& builtins);

}  // namespace pidigits
