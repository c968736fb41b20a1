// From five residues back to a column of a product, through its mixed-radix digits:
//   column = v0 + v1 P1 + ... + v4 P4,  with Pi the product of the first i primes.
// Digit i is a dot product of i + 1 terms (Garner, "The residue number system", 1959).
#pragma once

#include "kernels/limbs/column.h"
#include "kernels/ntt/field.h"

NAMESPACE(pidigits::ntt)

// vi = (residue - v0 P0 - ... - v(i-1) P(i-1)) / Pi, as one dot product.
typedef struct {
  u32 weights[kPrimes * kPrimes];  // by rows
} Crt;

// The residues arrive times 2^stages from the inverse transform, and divided by R three times: once in each
// operand and once in their product.
HOST_DEVICE Crt crt_after(int stages) {
  Crt crt = {{0}};
  for (int i = 0; i < kPrimes; ++i) {
    const Field f = field(i);
    u32 radix[kPrimes] = {1};  // Pj mod this prime
    for (int j = 0; j < i; ++j) radix[j + 1] = multiply_mod(f, radix[j], field(j).p);
    const u32 over_radix = times_r(f, invert_mod(f, radix[i]));
    for (int j = 0; j < i; ++j) crt.weights[i * kPrimes + j] = multiply_mod(f, f.p - radix[j], over_radix);
    const u32 scale = multiply_mod(f, power_mod(f, times_r(f, 1), 3), invert_mod(f, power_mod(f, 2, stages)));
    crt.weights[i * kPrimes + i] = multiply_mod(f, scale, over_radix);
  }
  return crt;
}

// Takes residues in [0, p), and leaves the digits in their place.
HOST_DEVICE Column column_from_residues(Crt crt, u32* v) {
  UNROLL
  for (int i = 0; i < kPrimes; ++i) v[i] = dot_product(field(i), i + 1, v, crt.weights + i * kPrimes);
  // The sum of digits times radices, by the radices' 32-bit words, which the compiler works out. With these
  // primes no word's sum overflows, once the lowest is taken in two parts.
  u32 radix[kPrimes - 1] = {1};
  u64 sums[kPrimes - 1] = {v[0]};
  u64 rest_of_lowest = 0;
  UNROLL
  for (int i = 1; i < kPrimes; ++i) {
    u64 carry = 0;
    UNROLL
    for (int word = 0; word < i; ++word, carry >>= 32) {
      carry += (u64)radix[word] * field(i - 1).p;
      radix[word] = (u32)carry;
      if (word == 0 && i > 2) {
        rest_of_lowest += (u64)v[i] * radix[word];
      } else {
        sums[word] += (u64)v[i] * radix[word];
      }
    }
  }
  const u128 even = plus_limb(from_halves(sums[2], sums[0]), rest_of_lowest);
  const u128 upper =
      wide_sum(from_halves(high_half(even) >> 32, high_half(even) << 32 | low_half(even) >> 32),
               from_halves(sums[3], sums[1]));  // all but the lowest word
  return (Column){low_half(upper) << 32 | (u32)low_half(even), high_half(upper) << 32 | low_half(upper) >> 32,
                  (u32)(high_half(upper) >> 32)};
}

END_NAMESPACE
