// Any constant that the program computes, with the same checks. An expression is what --constant takes: "e",
// "zeta(3)", "(1 + sqrt(5)) / 2".
#pragma once

#include "pidigits/integer.hpp"
#include "pidigits/pi.hpp"

namespace pidigits {

// Hands the sink the sign, the integer part, a point, and places 1 to `places` in base 10 or 16, in pieces.
// Every digit is proven, so it returns true. A value that cannot be told from a number that ends within these
// places, such as atan(1/2) + atan(1/3) - pi/4, is an InputError, and the sink gets nothing.
PIDIGITS_API bool constant_digits(std::string_view expression, std::uint64_t places, int base,
                                  const std::function<void(std::string_view)>& sink,
                                  const PiOptions& options = {});

// floor(value 2^bits), on the device that computed it. Throws InputError where that floor cannot be proven.
PIDIGITS_API Integer scaled_constant(std::string_view expression, std::uint64_t bits,
                                     const PiOptions& options = {});

}  // namespace pidigits
