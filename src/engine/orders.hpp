// What the other ranks do for rank 0.
#pragma once

#include "bigint/calculator.hpp"

namespace pidigits {

// This rank's portion of a step that rank 0 has shared.
StepAnswers execute_order(Calculator& calculator, StepOrder order);

}  // namespace pidigits
