// root(b) is a primitive 2^24-th root of unity to the power of b's 23 bits reversed. So root(2b)^2 = root(b),
// root(2b + 1)^2 = -root(b), and root(a + b) = root(a) root(b) where a and b share no bit.
#pragma once

#include "kernels/ntt/butterflies.h"

NAMESPACE(pidigits::ntt)

CONSTANT(u32, kLowRoots, 1 << 14);  // all that the column passes need
CONSTANT(u32, kHighRoots, (1 << (kMaxStages - 1)) / kLowRoots);

HOST_DEVICE u32 root(Field f, Direction direction, u32 block) {
  u32 non_square = 3;
  while (power_mod(f, non_square, f.p / 2) == 1) ++non_square;
  u32 exponent = 0;
  for (int bit = 0; bit < kMaxStages - 1; ++bit) exponent = 2 * exponent + (block >> bit & 1);
  if (direction == kInverse) exponent = (1 << kMaxStages) - exponent;
  return power_mod(f, power_mod(f, non_square, f.p >> kMaxStages), exponent);
}

// The roots of one prime, or their inverses.
typedef struct ALIGNED(16) {
  Twiddle low[kLowRoots];
  u32 high_times_r[kHighRoots];
} Roots;

typedef struct {
  Roots of[2][kPrimes];  // by direction and prime
} RootTables;

HOST_DEVICE void fill_root_entry(GLOBAL RootTables* tables, Direction direction, int prime, u32 entry) {
  const Field f = field(prime);
  GLOBAL Roots* roots = &tables->of[direction][prime];
  roots->low[entry] = twiddle(f, times_r(f, root(f, direction, entry)));
  if (entry < kHighRoots) roots->high_times_r[entry] = times_r(f, root(f, direction, entry * kLowRoots));
}

HOST_DEVICE Twiddle root_at(GLOBAL const RootTables* tables, Direction direction, int prime, u32 block) {
  const Field f = field(prime);
  GLOBAL const Roots* roots = &tables->of[direction][prime];
  return twiddle(f,
                 reduce(f, times(f, roots->high_times_r[block / kLowRoots], roots->low[block % kLowRoots])));
}

// The tree of remainders of x^length - c^(2^stages), where that of a cyclic transform has c = 1. Each stage's
// roots are the usual ones times a power of c.
typedef struct {
  u32 factors_times_r[2][kMaxStages];  // by direction and stage
} Twist;

HOST_DEVICE Twist twist_of(Field f, int stages, u32 c) {
  Twist twist = {{{0}}};
  u32 inverse = invert_mod(f, c);
  for (int stage = stages - 1; stage >= 0; --stage) {
    twist.factors_times_r[kForward][stage] = times_r(f, c);
    twist.factors_times_r[kInverse][stage] = times_r(f, inverse);
    c = multiply_mod(f, c, c);
    inverse = multiply_mod(f, inverse, inverse);
  }
  return twist;
}

HOST_DEVICE Twiddle twisted_root(GLOBAL const RootTables* tables, Direction direction, int prime, u32 block,
                                 GLOBAL const Twist* twist, int stage) {
  const Field f = field(prime);
  const Twiddle usual = root_at(tables, direction, prime, block);
  return twiddle(f, reduce(f, times(f, twist->factors_times_r[direction][stage], usual)));
}

END_NAMESPACE
