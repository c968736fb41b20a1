// Arithmetic modulo five primes just below 2^31, with R = 2^32. A modular product takes three multiplications
// and no division: by Shoup's method where one factor is constant, and else by Montgomery's. Values are
// reduced lazily, so each function states the range that it takes and the range that it gives (Harvey,
// "Faster arithmetic for number-theoretic transforms", 2014).
#pragma once

#include "kernels/runtime/dialect.h"

NAMESPACE(pidigits::ntt)

CONSTANT(int, kPrimes, 5);
// Every prime is 1 mod 2^24, so it has the roots of unity for that many radix-2 stages.
CONSTANT(int, kMaxStages, 24);
// The primes' product is 2^154.3, and a product of two limbs is below 2^128. So a column may sum this many.
CONSTANT(u64, kMaxColumnTerms, 82000000);

typedef struct {
  u32 p;
  u32 inverse;  // 1/p mod R
} Field;

HOST_DEVICE constexpr Field field(int prime) {
  const u32 multiple = prime == 0 ? 127 : prime == 1 ? 126 : prime == 2 ? 120 : prime == 3 ? 108 : 102;
  const u32 p = (multiple << kMaxStages) + 1;
  const Field f = {p, 2 - p};  // (1 + m)(1 - m) = 1 mod R where 2^16 divides m
  return f;
}

// A constant factor w < p with floor(w R / p), which makes a product by it three multiplications (Shoup).
typedef struct ALIGNED(8) {
  u32 value, quotient;
} Twiddle;

HOST_DEVICE Twiddle negated(Field f, Twiddle w) { return (Twiddle){f.p - w.value, ~w.quotient}; }

// [0, 2p) to [0, p).
HOST_DEVICE u32 reduce(Field f, u32 x) { return min(x, x - f.p); }

// x w in [0, 2p), for any x.
HOST_DEVICE u32 times(Field f, u32 x, Twiddle w) { return x * w.value - multiply_high(x, w.quotient) * f.p; }

// x / R in (0, 2p), for x < 2p R (Montgomery).
HOST_DEVICE u32 divide_by_r(Field f, u64 x) {
  return reduce(f, (u32)(x >> 32)) - multiply_high((u32)x * f.inverse, f.p) + f.p;
}

// Takes p R off, where x has that much. As R < 3p, any x ends below 2p R; one below 2p R ends below p R.
HOST_DEVICE u64 lower(Field f, u64 x) { return (u64)reduce(f, (u32)(x >> 32)) << 32 | (u32)x; }

// limb / R in (0, 2p).
HOST_DEVICE u32 from_limb(Field f, u64 limb) { return divide_by_r(f, lower(f, limb)); }

// x y. Where several branches use a factor, nvcc would widen it before them, and then multiply 64 bits.
HOST_DEVICE u64 whole_product(u32 x, u32 y) {
#ifdef __CUDA_ARCH__
  u64 product;
  __asm__("mul.wide.u32 %0, %1, %2;" : "=l"(product) : "r"(x), "r"(y));
  return product;
#else
  return (u64)x * y;
#endif
}

// (x . y) / R in [0, p), for up to 8 terms with x < 2^31 and y < p. Two are below p R, so the sum stays below
// 2p R.
HOST_DEVICE u32 dot_product(Field f, int terms, const u32* x, const u32* y) {
  u64 sum = 0;
  UNROLL
  for (int i = 0; i < 8; ++i) {  // with `terms` as its bound, clang 15 would unroll it without end
    if (i < terms) sum = (i >= 4 && i % 2 == 0 ? lower(f, sum) : sum) + whole_product(x[i], y[i]);
  }
  return reduce(f, divide_by_r(f, sum));
}

// The twiddle w, from w R mod p in (0, p): w R = quotient p + that, which fixes both halves.
HOST_DEVICE Twiddle twiddle(Field f, u32 w_times_r) {
  const u32 quotient = 0 - w_times_r * f.inverse;
  return (Twiddle){multiply_high(quotient, f.p) + 1, quotient};
}

// The slow, plain operations, for tables and constants.
HOST_DEVICE u32 multiply_mod(Field f, u64 x, u64 y) { return (u32)(x * y % f.p); }
HOST_DEVICE u32 times_r(Field f, u32 x) { return multiply_mod(f, x, (u64)1 << 32); }

HOST_DEVICE u32 power_mod(Field f, u32 x, u64 exponent) {
  u32 result = 1;
  for (; exponent != 0; exponent /= 2, x = multiply_mod(f, x, x)) {
    if (exponent % 2 != 0) result = multiply_mod(f, result, x);
  }
  return result;
}

HOST_DEVICE u32 invert_mod(Field f, u32 x) { return power_mod(f, x, f.p - 2); }

END_NAMESPACE
