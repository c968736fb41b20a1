// The terms of a hypergeometric series, in the form that the leaves' kernels take.
#pragma once

#include "kernels/limbs/limbs.hpp"

namespace pidigits {

// A polynomial with integer coefficients, as plain data.
struct PackedPolynomial {
  static constexpr int kMaxLimbs = 134;  // three must fit in a kernel's 4 KiB of arguments

  int degree = 0;
  int width = 1;              // the limbs of a coefficient
  u64 limbs[kMaxLimbs] = {};  // in two's complement, the constant term first

  // The value at k, modulo B^size, by Horner's rule. With `lowest` = 1, that of the polynomial over k.
  HOST_DEVICE void evaluate(u64* value, int size, u64 k, int lowest = 0) const {
    UNROLL
    for (int i = 0; i < size; ++i) value[i] = 0;
    NO_UNROLL
    for (int power = degree; power >= lowest; --power) {
      const u64* coefficient = limbs + power * width;
      const u64 sign = 0 - (coefficient[width - 1] >> (kLimbBits - 1));
      u128 sum = 0;
      UNROLL
      for (int i = 0; i < size; ++i) {
        sum = u128{value[i]} * k + (i < width ? coefficient[i] : sign) + static_cast<u64>(sum >> kLimbBits);
        value[i] = static_cast<u64>(sum);
      }
    }
  }
};

// How the terms are added up.
enum class Signs {
  positive,
  first_positive,  // they alternate and do not grow, so the first decides the sum's sign
  last_positive,   // they alternate and do not shrink, so the last does
};

// None of the polynomials is negative at the terms that are summed. For the terms [first, last), counted as
// if they began the series,
//   R = prod r(k),   Q = prod q(k),   T / Q = sum of +- p(k) / q(k) times prod(first <= j < k) r(j) / q(j),
// and the signs make T positive.
struct SeriesTerms {
  PackedPolynomial p, q, r;
  Signs signs = Signs::positive;
  // Whether Q' and T' are wanted too: the derivatives at e = 0, if q(k) (1 + e / k) stood for q(k). They give
  // the sum with the harmonic numbers as weights. It needs positive terms, and a q that k divides.
  bool harmonic = false;
};

// The last term's index is below this.
inline constexpr u64 kMaxTerms = u64{1} << 38;
// Of the polynomials' values, with a bit to spare: enough for degree 66 at the last term.
inline constexpr int kMaxValueLimbs = 43;

}  // namespace pidigits
