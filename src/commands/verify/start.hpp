// How numbers begin.
#pragma once

#include <optional>

#include "digits/digit_file.hpp"
#include "engine/run.hpp"

namespace pidigits {

// The options, with the start of the constant in both bases. None stands for pi.
ReadOptions expecting(const Constant* constant, ReadOptions options);

// The sign and the integer part, and so many places.
NumberStart start_of(const Constant* constant, int base, u64 places);

// The built-in constant that the file begins as, if any.
std::optional<std::string> recognise_constant(const DigitFile& file);

}  // namespace pidigits
