// The transform as a tree of remainders (Bernstein, "Multidigit multiplication for mathematicians"). Block b
// of a stage is a polynomial modulo x^2h - w^2 with w = root(b). Its butterflies split it into block 2b of
// the next stage, modulo x^h - w, and block 2b + 1, modulo x^h + w. One twiddle serves a whole block, nothing
// is twisted between passes, and nothing is reordered.
//
// A stage of n points is n/2 butterflies (x, y) -> (x + w y, x - w y), and there are about log2 n stages.
#pragma once

#include "kernels/ntt/field.h"

NAMESPACE(pidigits::ntt)

typedef enum { kForward, kInverse } Direction;

// Takes and gives [0, 2p).
HOST_DEVICE void split(Field f, u32* x, u32* y, Twiddle w, bool w_is_one) {
  const u32 low = reduce(f, *x);
  const u32 high = reduce(f, w_is_one ? *y : times(f, *y, w));
  *x = low + high;
  *y = low - high + f.p;
}

// Undoes `split` but for a factor 2, given 1/w. Takes and gives [0, p).
HOST_DEVICE void join(Field f, u32* x, u32* y, Twiddle inverse_w, bool w_is_one) {
  const u32 difference = *x - *y + f.p;
  *x = reduce(f, *x + *y);
  *y = reduce(f, w_is_one ? difference : times(f, difference, inverse_w));
}

// The stages that one thread runs on a block whose points it holds.
typedef struct {
  int points;
  int first_stage, stages;  // those before the first are left out
  u32 node;                 // the block's own
  bool is_whole;            // the block is the whole transform, whose first part always has the twiddle 1
} Round;

// At stage s, the block's b-th part has the twiddle roots[(node << s) + b].
HOST_DEVICE void butterflies(Field f, Direction direction, Round plan, u32* x, LOCAL const Twiddle* roots) {
  UNROLL
  for (int done = 0; done < plan.stages; ++done) {
    const int stage = direction == kForward ? done : plan.stages - 1 - done;
    if (stage < plan.first_stage) continue;
    const int gap = plan.points >> (stage + 1);
    UNROLL
    for (int pair = 0; pair < plan.points / 2; ++pair) {
      const int part = pair / gap;
      u32* low = x + pair + part * gap;
      const Twiddle w = (roots + (plan.node << stage))[part];
      if (direction == kForward) {
        split(f, low, low + gap, w, plan.is_whole && part == 0);
      } else {
        join(f, low, low + gap, w, plan.is_whole && part == 0);
      }
    }
  }
}

// The stages stop at polynomials of so many coefficients, the leaves.
CONSTANT(int, kMinLeaf, 5);
CONSTANT(int, kMaxLeaf, 8);

// Modulo t^leaf - w, coefficient i of x y is y . (x[i], ..., x[0], w x[leaf - 1], ..., w x[i + 1]). All those
// rows are parts of one list, x wrapped, which serves every product by x. It takes [0, 2p) and gives [0, p).
#define WRAPPED(leaf) (2 * (leaf)-1)
HOST_DEVICE void wrap_leaf(Field f, int leaf, const u32* x, Twiddle w, u32* wrapped) {
  UNROLL
  for (int i = 0; i < leaf; ++i) wrapped[i] = reduce(f, x[leaf - 1 - i]);
  UNROLL
  for (int i = 1; i < leaf; ++i) wrapped[leaf - 1 + i] = reduce(f, times(f, x[leaf - i], w));
}

// y = x y / R, from x wrapped. Takes [0, 2p) and gives [0, p).
HOST_DEVICE void multiply_leaf(Field f, int leaf, const u32* wrapped, u32* y) {
  u32 reduced[kMaxLeaf];
  UNROLL
  for (int i = 0; i < leaf; ++i) reduced[i] = reduce(f, y[i]);
  UNROLL
  for (int i = 0; i < leaf; ++i) y[i] = dot_product(f, leaf, reduced, wrapped + leaf - 1 - i);
}

END_NAMESPACE
