// From five residues back to a column of a product, through its mixed-radix digits:
//   column = v0 + v1 P1 + ... + v4 P4,  with Pi the product of the first i primes.
// Digit i is a dot product of i + 1 terms (Garner, "The residue number system", 1959).
#pragma once

#include "kernels/limbs/column.h"
#include "kernels/ntt/field.h"

NAMESPACE(pidigits::ntt)

// vi = (residue - v0 P0 - ... - v(i-1) P(i-1)) / Pi, as one dot product.
typedef struct {
  u32 weights[kPrimes][kPrimes];
} Crt;

// The residues arrive times 2^stages from the inverse transform, and divided by R three times: once in each
// operand and once in their product.
HOST_DEVICE Crt crt_after(int stages) {
  Crt crt = {{{0}}};
  for (int i = 0; i < kPrimes; ++i) {
    const Field f = field(i);
    u32 radix[kPrimes] = {1};  // Pj mod this prime
    for (int j = 0; j < i; ++j) radix[j + 1] = multiply_mod(f, radix[j], field(j).p);
    const u32 over_radix = times_r(f, invert_mod(f, radix[i]));
    for (int j = 0; j < i; ++j) crt.weights[i][j] = multiply_mod(f, f.p - radix[j], over_radix);
    const u32 scale = multiply_mod(f, power_mod(f, times_r(f, 1), 3), invert_mod(f, power_mod(f, 2, stages)));
    crt.weights[i][i] = multiply_mod(f, scale, over_radix);
  }
  return crt;
}

// Takes residues in [0, p), and leaves the digits in their place.
HOST_DEVICE Column column_from_residues(Crt crt, u32* v) {
  UNROLL
  for (int i = 0; i < kPrimes; ++i) v[i] = dot_product(field(i), i + 1, v, crt.weights[i]);
  // Horner's rule, on 32-bit words.
  u32 words[kPrimes] = {v[kPrimes - 1]};
  UNROLL
  for (int used = 1; used < kPrimes; ++used) {
    u64 carry = v[kPrimes - 1 - used];
    UNROLL
    for (int i = 0; i < used; ++i, carry >>= 32) {
      carry += (u64)words[i] * field(kPrimes - 1 - used).p;
      words[i] = (u32)carry;
    }
    words[used] = (u32)carry;
  }
  return (Column){(u64)words[1] << 32 | words[0], (u64)words[3] << 32 | words[2], words[4]};
}

END_NAMESPACE
