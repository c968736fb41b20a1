// Chooses the terms of a leaf, and the levels that divide common factors out.
//
// A division costs about a third of a level, and shortens all levels above. Transforms come in four lengths
// an octave, so what it saves depends on which levels then fit a shorter one.
#pragma once

#include "series/common_factors.hpp"

namespace pidigits {

// For the terms [first, last), summed to that precision.
Levels plan_levels(const Calculator& calculator, const Segment& segment, u64 first, u64 last, u64 precision);

}  // namespace pidigits
