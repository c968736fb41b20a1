// Fits products to a multiplier and the memory: trims what cannot reach the window, and takes apart the
// groups, batches, sums and operands that are too large.
#pragma once

#include "bigint/calculator.hpp"

namespace pidigits {

// Throws ResourceError where even the finest cut does not fit.
void plan_and_multiply(Calculator& calculator, Products products);

// For a product of single numbers that no transform holds.
void multiply_in_blocks(Calculator& calculator, const Product& product);

}  // namespace pidigits
