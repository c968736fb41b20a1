// Taylor series at a long argument y: the sum over k >= 0 of (+-y)^k / (q(1) q(2) ... q(k)).
#pragma once

#include "series/exact_batch.hpp"

namespace pidigits {

struct PowerSeries {
  ExactNumber y;
  bool alternates;  // then y must not exceed q(1)
  // q(k) = slope k + offset, times q(k) - 1 if `paired`. It is positive.
  mpz_class slope, offset;
  bool paired = false;
};

struct Fraction {
  Real numerator, denominator;
};

// With an error of about B^-size times the largest term.
Fraction sum_power_series(const RealArithmetic& reals, const PowerSeries& series);

}  // namespace pidigits
