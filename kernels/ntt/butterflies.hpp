// The transform as a tree of remainders (Bernstein, "Multidigit multiplication for mathematicians"). Block b
// of a stage is a polynomial modulo x^2h - w^2 with w = root(b). Its butterflies split it into block 2b of
// the next stage, modulo x^h - w, and block 2b + 1, modulo x^h + w. One twiddle serves a whole block, nothing
// is twisted between passes, and nothing is reordered.
//
// A stage of n points is n/2 butterflies (x, y) -> (x + w y, x - w y), and there are about log2 n stages.
#pragma once

#include "kernels/ntt/field.hpp"

namespace pidigits::ntt {

// Takes and gives [0, 2p).
template <bool kTwiddleIsOne>
HOST_DEVICE void split(Field f, u32& x, u32& y, const Twiddle& w) {
  const u32 low = f.reduce(x);
  const u32 high = f.reduce(kTwiddleIsOne ? y : f.times(y, w));
  x = low + high;
  y = low - high + f.p;
}

// Undoes `split` but for a factor 2, given 1/w. Takes and gives [0, p).
template <bool kTwiddleIsOne>
HOST_DEVICE void join(Field f, u32& x, u32& y, const Twiddle& inverse_w) {
  const u32 difference = x - y + f.p;
  x = f.reduce(x + y);
  y = f.reduce(kTwiddleIsOne ? difference : f.times(difference, inverse_w));
}

enum class Direction { forward, inverse };

// Stages `first` to kStages - 1 of the block `node`, whose points one thread holds. At stage s its b-th part
// has the twiddle roots[(node << s) + b]. kWhole says that the block is the whole transform, whose first part
// always has the twiddle 1.
template <Direction kDirection, int kStages, bool kWhole = false, int kPoints>
HOST_DEVICE void butterflies(Field f, u32 (&x)[kPoints], const Twiddle* roots, u32 node, int first = 0) {
  UNROLL
  for (int step = 0; step < kStages; ++step) {
    const int stage = kDirection == Direction::forward ? step : kStages - 1 - step;
    if (stage < first) continue;
    const int half = kPoints >> (stage + 1);
    UNROLL
    for (int pair = 0; pair < kPoints / 2; ++pair) {
      const int part = pair / half;
      u32& low = x[pair + part * half];
      u32& high = x[pair + part * half + half];
      const Twiddle w = (roots + (node << stage))[part];
      if constexpr (kDirection == Direction::forward) {
        kWhole&& part == 0 ? split<true>(f, low, high, w) : split<false>(f, low, high, w);
      } else {
        kWhole&& part == 0 ? join<true>(f, low, high, w) : join<false>(f, low, high, w);
      }
    }
  }
}

// sum += x y / R modulo t^kLeaf - w, or t^kLeaf + w if `negative`. All coefficients are in [0, p).
template <int kLeaf>
HOST_DEVICE void add_leaf_product(Field f, u32* sum, const u32* x, const u32* y, Twiddle w, bool negative) {
  // Coefficient i of the product is x . (y[i], ..., y[0], w y[kLeaf - 1], ..., w y[i + 1]).
  u32 wrapped[2 * kLeaf - 1];
  UNROLL
  for (int i = 0; i < kLeaf; ++i) wrapped[i] = y[kLeaf - 1 - i];
  UNROLL
  for (int i = 1; i < kLeaf; ++i) {
    const u32 factor = y[kLeaf - i];
    wrapped[kLeaf - 1 + i] = f.reduce(f.times(negative ? f.p - factor : factor, w));
  }
  UNROLL
  for (int i = 0; i < kLeaf; ++i) sum[i] = f.reduce(sum[i] + f.dot<kLeaf>(x, wrapped + kLeaf - 1 - i));
}

}  // namespace pidigits::ntt
