// Roots, the arithmetic-geometric mean, log and exp of reals (Brent and Zimmermann, "Modern Computer
// Arithmetic", sections 4.2 and 4.8). For n bits a root costs a few products, and the others O(log n) of
// them.
#pragma once

#include "bigint/real/real.hpp"

namespace pidigits::real {

// x^(-1/n), for x > 0 and n < 2^63.
Real inverse_root(const RealArithmetic& reals, const Real& x, u64 n);

// Of positive numbers. The steps follow from `log2_ratio`, which is about |log2 (x / y)| or more.
Real agm(const RealArithmetic& reals, Real x, Real y, double log2_ratio);

// Log and exp need these, to their own size.
struct LogConstants {
  Real pi, log_2;
};

Real log(const RealArithmetic& reals, const Real& x, const LogConstants& constants);

inline constexpr i64 kLog2MaxExponent = 44;

// Throws LimitError where |x| is 2^44 or more.
Real exp(const RealArithmetic& reals, const Real& x, const LogConstants& constants);

// For x < -1: zero, with exp x within its error.
Real vanishing_exp(const RealArithmetic& reals, const Real& x);

}  // namespace pidigits::real
