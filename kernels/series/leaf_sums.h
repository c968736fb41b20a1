// The leaves of binary splitting: a few terms of a hypergeometric series, summed exactly by one thread.
#pragma once

#include "kernels/series/terms.h"

NAMESPACE(pidigits)

// Multiplies a stream of limbs, lowest first, by a polynomial's value. Each function is told how many limbs
// that has.
typedef struct {
  u64 factor[kMaxValueLimbs];
  u64 pending[kMaxValueLimbs];
} Scaler;

HOST_DEVICE void start_scaler(Scaler* scaler, int limbs, GLOBAL const PackedPolynomial* f, u64 k,
                              int lowest) {
  evaluate_polynomial(f, scaler->factor, limbs, k, lowest);
  UNROLL
  for (int i = 0; i < limbs; ++i) scaler->pending[i] = 0;
}

HOST_DEVICE u64 next_scaled(Scaler* scaler, int limbs, u64 limb) {
  u128 sum = multiply_add(limb, scaler->factor[0], scaler->pending[0], 0);
  const u64 finished = low_half(sum);
  UNROLL
  for (int i = 1; i < limbs; ++i) {
    sum = multiply_add(limb, scaler->factor[i], scaler->pending[i], high_half(sum));
    scaler->pending[i - 1] = low_half(sum);
  }
  scaler->pending[limbs - 1] = high_half(sum);
  return finished;
}

// Adds two streams of limbs, of which one may be negated: -x = ~x + 1.
typedef struct {
  u64 x_mask, y_mask, carry;
} Adder;

HOST_DEVICE Adder start_adder(bool negate_x, bool negate_y) {
  return (Adder){0 - (u64)negate_x, 0 - (u64)negate_y, (u64)(negate_x || negate_y)};
}

HOST_DEVICE u64 next_sum(Adder* adder, u64 x, u64 y) {
  const u128 sum = plus_limb(plus_limb(from_halves(0, x ^ adder->x_mask), y ^ adder->y_mask), adder->carry);
  adder->carry = high_half(sum);
  return low_half(sum);
}

// The limbs of the values of p and q, with a bit to spare, and those of r.
typedef struct {
  int wide, narrow;
} ValueWidths;

// Where a thread works on a leaf's numbers, each of `size` limbs that lie `pitch` apart. Only those limbs
// that a number has reached are worked on.
typedef struct {
  LOCAL u64 *q, *t, *dq, *dt;
  int size, pitch;
} LeafNumbers;

// R of the terms [first, last).
HOST_DEVICE void leaf_r(GLOBAL const SeriesTerms* series, int narrow, u64 first, u64 last, LOCAL u64* r,
                        int size, int pitch) {
  for (int i = 0; i < size; ++i) r[i * pitch] = i == 0;
  int used = 1;
  for (u64 k = first; k < last; ++k) {
    Scaler times_r;
    start_scaler(&times_r, narrow, &series->r, k, 0);
    for (int i = 0; i < used; ++i) r[i * pitch] = next_scaled(&times_r, narrow, r[i * pitch]);
    UNROLL
    for (int i = 0; i < narrow; ++i) {
      if (used < size) r[used++ * pitch] = times_r.pending[i];
    }
    while (used > 1 && r[(used - 1) * pitch] == 0) --used;
  }
}

// T' <- p Q' + r T',  Q' <- q Q' + (q / k) Q.
HOST_DEVICE void prepend_to_derivatives(GLOBAL const SeriesTerms* series, ValueWidths widths, u64 k,
                                        LeafNumbers x, int used) {
  const int wide = widths.wide, narrow = widths.narrow;
  Scaler times_p, times_q, times_q_over_k, times_r;
  start_scaler(&times_p, wide, &series->p, k, 0);
  start_scaler(&times_q, wide, &series->q, k, 0);
  start_scaler(&times_q_over_k, wide, &series->q, k, 1);
  start_scaler(&times_r, narrow, &series->r, k, 0);
  Adder dt = start_adder(false, false), dq = start_adder(false, false);
  for (int at = 0; at < used * x.pitch; at += x.pitch) {
    x.dt[at] = next_sum(&dt, next_scaled(&times_p, wide, x.dq[at]), next_scaled(&times_r, narrow, x.dt[at]));
    x.dq[at] =
        next_sum(&dq, next_scaled(&times_q, wide, x.dq[at]), next_scaled(&times_q_over_k, wide, x.q[at]));
  }
}

HOST_DEVICE bool is_unused(LeafNumbers x, int at, bool harmonic) {
  return (x.q[at] | x.t[at]) == 0 && (!harmonic || (x.dq[at] | x.dt[at]) == 0);
}

// Q and T of the terms [first, last), by Horner's rule from the last down: T <- +- p Q +- r T,  Q <- q Q.
HOST_DEVICE void leaf_q_and_t(GLOBAL const SeriesTerms* series, ValueWidths widths, u64 first, u64 last,
                              LeafNumbers x) {
  const int wide = widths.wide, narrow = widths.narrow;
  const bool harmonic = series->harmonic != 0;
  for (int at = 0; at < x.size * x.pitch; at += x.pitch) {
    x.q[at] = at == 0;
    x.t[at] = 0;
    if (harmonic) x.dq[at] = x.dt[at] = 0;
  }
  int used = 1;
  for (u64 done = 0; done < last - first; ++done) {
    const u64 k = last - 1 - done;
    if (harmonic) prepend_to_derivatives(series, widths, k, x, min(used + wide, x.size));
    Scaler times_p, times_q, times_r;
    start_scaler(&times_p, wide, &series->p, k, 0);
    start_scaler(&times_q, wide, &series->q, k, 0);
    start_scaler(&times_r, narrow, &series->r, k, 0);
    Adder t = start_adder(series->signs == kLastPositive && done % 2 != 0, series->signs == kFirstPositive);
    for (int at = 0; at < used * x.pitch; at += x.pitch) {
      const u64 q_limb = x.q[at];
      x.t[at] = next_sum(&t, next_scaled(&times_p, wide, q_limb), next_scaled(&times_r, narrow, x.t[at]));
      x.q[at] = next_scaled(&times_q, wide, q_limb);
    }
    UNROLL
    for (int i = 0; i < wide; ++i) {
      if (used == x.size) continue;
      x.t[used * x.pitch] = next_sum(&t, times_p.pending[i], i < narrow ? times_r.pending[i] : 0);
      x.q[used++ * x.pitch] = times_q.pending[i];
    }
    while (used > 1 && is_unused(x, (used - 1) * x.pitch, harmonic)) --used;
  }
}

END_NAMESPACE
