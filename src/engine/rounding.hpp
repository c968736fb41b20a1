// To round is to add half a unit of the last place, and then to truncate. So a rounded digit is proven and
// checked exactly as a truncated one is.
#pragma once

#include "engine/binary_value.hpp"

namespace pidigits {

// Adds 10^-digits / 2 to the absolute value, to within 2 ulps. An exact half that rounds down to an even
// digit gets nothing.
void add_half_unit(Calculator& calculator, const Job& job, BinaryValue& value);

}  // namespace pidigits
