// root(b) is a primitive 2^24-th root of unity to the power of b's 23 bits reversed. So root(2b)^2 = root(b),
// root(2b + 1)^2 = -root(b), and root(a + b) = root(a) root(b) where a and b share no bit.
#pragma once

#include "kernels/ntt/butterflies.hpp"

namespace pidigits::ntt {

inline constexpr u32 kLowRoots = 1 << 14;  // all that the column passes need
inline constexpr u32 kHighRoots = (1 << (kMaxStages - 1)) / kLowRoots;

HOST_DEVICE u32 root(Field f, Direction direction, u32 block) {
  u32 non_square = 3;
  while (f.power(non_square, f.p / 2) == 1) ++non_square;
  u32 exponent = 0;
  for (int bit = 0; bit < kMaxStages - 1; ++bit) exponent = 2 * exponent + (block >> bit & 1);
  if (direction == Direction::inverse) exponent = (1 << kMaxStages) - exponent;
  return f.power(f.power(non_square, f.p >> kMaxStages), exponent);
}

// The roots of one prime, or their inverses.
struct alignas(16) Roots {
  Twiddle low[kLowRoots];
  u32 high_times_r[kHighRoots];

  HOST_DEVICE void fill(Field f, Direction direction, u32 entry) {
    low[entry] = f.twiddle(f.times_r(root(f, direction, entry)));
    if (entry < kHighRoots) high_times_r[entry] = f.times_r(root(f, direction, entry * kLowRoots));
  }

  HOST_DEVICE Twiddle at(Field f, u32 block) const {
    return f.twiddle(f.reduce(f.times(high_times_r[block / kLowRoots], low[block % kLowRoots])));
  }
};

struct RootTables {
  Roots forward[kPrimes];
  Roots inverse[kPrimes];
};

// The tree of remainders of x^length - c^(2^stages), where that of a cyclic transform has c = 1. Each stage's
// roots are the usual ones times a power of c.
struct Twist {
  u32 forward_times_r[kMaxStages] = {};
  u32 inverse_times_r[kMaxStages] = {};

  Twist(Field f, int stages, u32 c) {
    u32 inverse = f.invert(c);
    for (int stage = stages - 1; stage >= 0;
         --stage, c = f.multiply(c, c), inverse = f.multiply(inverse, inverse)) {
      forward_times_r[stage] = f.times_r(c);
      inverse_times_r[stage] = f.times_r(inverse);
    }
  }

  HOST_DEVICE Twiddle root(const RootTables& tables, int prime, Direction direction, int stage,
                           u32 block) const {
    const Field f = field(prime);
    const bool forward = direction == Direction::forward;
    const Twiddle usual = (forward ? tables.forward : tables.inverse)[prime].at(f, block);
    return f.twiddle(f.reduce(f.times((forward ? forward_times_r : inverse_times_r)[stage], usual)));
  }
};

}  // namespace pidigits::ntt
