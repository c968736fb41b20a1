// A truncated transform (van der Hoeven, "The truncated Fourier transform and applications", 2004). Three
// stages split a polynomial in t = x^(length / 8) into its values at eight points, the eighths of the
// spectrum. A product that fills only k eighths of the length has a degree below k in t. So k of those values
// fix the others, and the later stages leave the others out.
#pragma once

#include "kernels/ntt/roots.h"

NAMESPACE(pidigits::ntt)

CONSTANT(int, kEighths, 8);
CONSTANT(int, kMinEighths, 4);

// Of one prime. Value k of a polynomial with a degree below k is a dot product of the values before it.
typedef struct {
  u32 weights[(kEighths - kMinEighths) * (kEighths - 1)];  // by k
} Extrapolation;

typedef struct {
  Extrapolation of[kPrimes];
} Extrapolations;

// By Lagrange's formula.
HOST_DEVICE Extrapolation extrapolation_of(Field f) {
  u32 points[kEighths];
  for (int i = 0; i < kEighths; ++i) points[i] = i % 2 == 0 ? root(f, kForward, i / 2) : f.p - points[i - 1];
  Extrapolation extrapolation = {{0}};
  for (int k = kMinEighths; k < kEighths; ++k) {
    for (int i = 0; i < k; ++i) {
      u32 above = times_r(f, 1), below = 1;
      for (int j = 0; j < k; ++j) {
        if (j == i) continue;
        above = multiply_mod(f, above, points[k] + f.p - points[j]);
        below = multiply_mod(f, below, points[i] + f.p - points[j]);
      }
      extrapolation.weights[(k - kMinEighths) * (kEighths - 1) + i] =
          multiply_mod(f, above, invert_mod(f, below));
    }
  }
  return extrapolation;
}

// Fills in the eighths past the `known` ones, where x has `points` / 8 of each. All are in [0, p).
HOST_DEVICE void extrapolate(Field f, Extrapolation extrapolation, int known, int points, u32* x) {
  const int pitch = points / kEighths;
  UNROLL
  for (int k = kMinEighths; k < kEighths; ++k) {
    if (k < known) continue;
    UNROLL
    for (int place = 0; place < pitch; ++place) {
      u32 values[kEighths];
      UNROLL
      for (int i = 0; i < kEighths; ++i) values[i] = x[i * pitch + place];
      x[k * pitch + place] =
          dot_product(f, k, values, extrapolation.weights + (k - kMinEighths) * (kEighths - 1));
    }
  }
}

END_NAMESPACE
