// The terms of a hypergeometric series, in the form that the leaves' kernels take.
#pragma once

#include "kernels/limbs/view.h"

NAMESPACE(pidigits)

CONSTANT(int, kMaxPolynomialLimbs, 134);  // three must fit in the 4 KiB of a CUDA kernel's arguments
// Of the polynomials' values, with a bit to spare: enough for degree 66 at the term 2^40.
CONSTANT(int, kMaxValueLimbs, 43);

// A polynomial with integer coefficients, as plain data.
typedef struct {
  int degree;
  int width;                       // the limbs of a coefficient
  u64 limbs[kMaxPolynomialLimbs];  // in two's complement, the constant term first
} PackedPolynomial;

// Of a number in two's complement, at any place.
HOST_DEVICE u64 signed_limb(GLOBAL const u64* limbs, int width, int place) {
  return place < width ? limbs[place] : 0 - (limbs[width - 1] >> 63);
}

// The value at k, modulo B^size, by Horner's rule. With `lowest` = 1, that of the polynomial over k.
HOST_DEVICE void evaluate_polynomial(GLOBAL const PackedPolynomial* f, u64* value, int size, u64 k,
                                     int lowest) {
  GLOBAL const u64* coefficient = f->limbs + f->degree * f->width;
  UNROLL
  for (int i = 0; i < size; ++i) value[i] = f->degree < lowest ? 0 : signed_limb(coefficient, f->width, i);
  NO_UNROLL
  for (int power = f->degree - 1; power >= lowest; --power) {
    coefficient -= f->width;
    u64 carry = 0;
    UNROLL
    for (int i = 0; i < size; ++i) {
      const u128 sum = multiply_add(value[i], k, signed_limb(coefficient, f->width, i), carry);
      value[i] = low_half(sum);
      carry = high_half(sum);
    }
  }
}

// How the terms are added up.
typedef enum {
  kAllPositive,
  kFirstPositive,  // they alternate and do not grow, so the first decides the sum's sign
  kLastPositive,   // they alternate and do not shrink, so the last does
} Signs;

// None of the polynomials is negative at the terms that are summed. For the terms [first, last), counted as
// if they began the series,
//   R = prod r(k),   Q = prod q(k),   T / Q = sum of +- p(k) / q(k) times prod(first <= j < k) r(j) / q(j),
// and the signs make T positive.
typedef struct {
  PackedPolynomial p, q, r;
  Signs signs;
  // Whether Q' and T' are wanted too: the derivatives at e = 0, if q(k) (1 + e / k) stood for q(k). They give
  // the sum with the harmonic numbers as weights. It needs positive terms, and a q that k divides.
  int harmonic;
} SeriesTerms;

END_NAMESPACE
