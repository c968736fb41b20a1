// Fits products to a multiplier and the memory: trims what cannot reach the window, and takes apart the
// groups, batches, sums and operands that are too large.
//
// What is left has its longer operand halved, recursively: x y = x0 y + B^h x1 y. Operands that end up in k
// parts each take k^2 products, and k times the time. So where k would be large, and there is the room,
// schoenhage.hpp takes over.
#pragma once

#include "bigint/calculator.hpp"

namespace pidigits {

// Throws ResourceError where even the finest cut does not fit.
void plan_and_multiply(Calculator& calculator, Products products);

// For a product of single numbers, uncut, by remainders or shared. Infinite where none of those fits what is
// free in `room`.
double seconds_whole(Calculator& calculator, const Product& product, const Arenas& room);

}  // namespace pidigits
