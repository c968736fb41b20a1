// How numbers begin.
#pragma once

#include <optional>

#include "digits/digit_file.hpp"
#include "formula/constant.hpp"

namespace pidigits {

// The sign and the integer part of a constant (none is pi), and some places. These help to read a file, and
// decide no verdict: where the last one cannot be proven, they are those of the boundary.
NumberStart start_of(const Constant* constant, int base, PlaceRange places);

// The built-in constant that the file begins as, if any.
std::optional<std::string> recognise_constant(const DigitFile& file);

}  // namespace pidigits
