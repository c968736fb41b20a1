// Division by one limb, with products by its reciprocal in place of a divide instruction (Möller and
// Granlund, "Improved division by invariant integers").
#pragma once

#include "kernels/runtime/dialect.h"

NAMESPACE(pidigits)

CONSTANT(u64, kDivisionRunLimbs, 16);  // that a GPU's thread divides

typedef struct {
  u64 d;           // shifted until its top bit is set
  u64 reciprocal;  // floor((B^2 - 1) / d) - B
  int shift;
  int padding;  // see gpu::append
} LimbDivisor;

typedef struct {
  u64 quotient, remainder;
} LimbQuotient;

// For x below B times the divisor.
HOST_DEVICE LimbQuotient divide_wide(u128 x, LimbDivisor divisor) {
  const u64 high = high_half(x) << divisor.shift | low_half(x) >> 1 >> (63 - divisor.shift);
  const u64 low = low_half(x) << divisor.shift;
  const u128 estimate = wide_sum(wide_product(divisor.reciprocal, high), from_halves(high, low));
  u64 quotient = high_half(estimate) + 1;
  u64 rest = low - quotient * divisor.d;
  if (rest > low_half(estimate)) {
    --quotient;
    rest += divisor.d;
  }
  if (rest >= divisor.d) {
    ++quotient;
    rest -= divisor.d;
  }
  return (LimbQuotient){quotient, rest >> divisor.shift};
}

END_NAMESPACE
