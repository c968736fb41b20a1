// Roots and the arithmetic-geometric mean of reals (Brent and Zimmermann, "Modern Computer Arithmetic",
// sections 4.2 and 4.8). For n bits a root costs a few products, and the mean O(log n) of them.
#pragma once

#include "bigint/real/real.hpp"

namespace pidigits::real {

// x^(-1/n), for x > 0 and n < 2^63.
Real inverse_root(const RealArithmetic& reals, const Real& x, u64 n);

// Of positive numbers. The steps follow from `log2_ratio`, which is about |log2 (x / y)| or more.
Real agm(const RealArithmetic& reals, Real x, Real y, double log2_ratio);

}  // namespace pidigits::real
