// Arithmetic modulo the Mersenne prime 2^61 - 1, in which long numbers and digit strings are fingerprinted.
// As 2^61 = 1, the bits from 61 on are simply added to those below.
#pragma once

#include "kernels/runtime/dialect.h"

NAMESPACE(pidigits)

HOST_DEVICE constexpr u64 residue_prime() { return ((u64)1 << 61) - 1; }

HOST_DEVICE u64 residue_of_limb(u64 x) {
  const u64 folded = (x & residue_prime()) + (x >> 61);
  return folded >= residue_prime() ? folded - residue_prime() : folded;
}

HOST_DEVICE u64 residue_product(u64 x, u64 y) {
  const u128 product = wide_product(x, y);
  const u64 low = low_half(product);
  return residue_of_limb((low & residue_prime()) + (high_half(product) << 3 | low >> 61));
}

HOST_DEVICE u64 residue_power(u64 x, u64 exponent) {
  u64 result = 1;
  for (; exponent != 0; exponent /= 2, x = residue_product(x, x)) {
    if (exponent % 2 != 0) result = residue_product(result, x);
  }
  return result;
}

END_NAMESPACE
