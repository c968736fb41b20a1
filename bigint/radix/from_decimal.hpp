// Decimal to binary, by a tree of products.
#pragma once

#include "bigint/calculator.hpp"

namespace pidigits {

inline constexpr u64 kDecimalsPerLimb = 19;

// Turns a number in base 10^19, lowest limb first, into the same number in base B, in place.
void from_decimal(Calculator& calculator, const Limbs& x);

}  // namespace pidigits
