// exp, sin and cos of any real by the bit-burst method, and log and atan from them by Newton's iteration
// (Brent, "The complexity of multiple-precision arithmetic", 1976). n bits cost O(M(n) log^2 n).
//
// The argument is a sum of pieces, each of which holds its bits from the b-th after the point to the 3b-th.
// Then exp x is the product of the pieces' Taylor series. An early piece is short and needs many terms, and a
// late one is long and needs few, so binary splitting gives each for about the same work.
//
// Each function takes a bound on log2 |x| that a dry run knows too, and plans its steps from that alone. They
// throw PrecisionError where x is too uncertain.
#pragma once

#include "bigint/real/real.hpp"

namespace pidigits::real {

inline constexpr i64 kLog2MaxExponent = 44;

// Throws LimitError where |x| is 2^44 or more.
Real exp(const RealArithmetic& reals, const Real& x, double log2_bound);

// For x < -1: zero, with exp x within its error.
Real vanishing_exp(const RealArithmetic& reals, const Real& x);

// Of a positive x. Here the bound is on |log2 x|.
Real log(const RealArithmetic& reals, const Real& x, double log2_distance);

// A point whose angle is x, at some distance from the origin.
struct Direction {
  Real cosine, sine;
};
Direction direction_of(const RealArithmetic& reals, const Real& x, double log2_bound);
Real length_of(const RealArithmetic& reals, const Direction& point);

// x less whole turns, and so within 2^kLog2ReducedAngle. Smaller angles have no need of that.
inline constexpr double kLog2ReducedAngle = 6;
Real reduced_angle(const RealArithmetic& reals, const Real& x, double log2_bound, const Real& pi);

Real atan(const RealArithmetic& reals, const Real& x, double log2_bound);

}  // namespace pidigits::real
