// Fits products to a multiplier and the memory: trims what cannot reach the window, and takes apart the
// groups, batches, sums and operands that are too large.
//
// The last resort halves the longer operand, recursively: x y = x0 y + B^h x1 y. Operands that end up in k
// parts each take k^2 products, and k times the time.
#pragma once

#include "bigint/calculator.hpp"

namespace pidigits {

// Throws ResourceError where even the finest cut does not fit.
void plan_and_multiply(Calculator& calculator, Products products);

}  // namespace pidigits
