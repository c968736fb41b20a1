// The leaves of binary splitting: a few terms of a hypergeometric series, summed exactly by one thread.
#pragma once

#include <iterator>
#include <utility>

#include "kernels/series/terms.hpp"

namespace pidigits {

// Of a leaf's Q and T. Longer ones cost more than the level of products that they would save.
inline constexpr u64 kSeriesLeafLimbs = 32;

// The limbs of the values of p and q, with a bit to spare, and those of r.
struct ValueWidths {
  int wide, narrow;
};

// The terms from `first` on, dealt out to a batch of leaves, and room for the leaves' sums.
struct Leaves {
  SeriesTerms series;
  ValueWidths widths;
  u64 first;
  u64 terms;     // of every leaf
  Limbs r;       // a single number, where r is a constant
  Limbs q, t;    // these and their derivatives have one size
  Limbs dq, dt;  // empty, unless the series is harmonic

  HOST_DEVICE u64 start(u64 leaf) const { return first + leaf * terms; }
};

// Calls action.operator()<wide, narrow>() with the cheapest compiled widths that hold those asked for.
template <std::size_t kIndex = 0, class Action>
void with_widths(ValueWidths widths, const Action& action) {
  constexpr ValueWidths kCompiled[] = {{1, 1},
                                       {2, 1},
                                       {2, 2},
                                       {3, 2},
                                       {3, 3},
                                       {4, 4},
                                       {6, 6},
                                       {8, 8},
                                       {11, 11},
                                       {15, 15},
                                       {kMaxValueLimbs, kMaxValueLimbs}};
  constexpr ValueWidths kThese = kCompiled[kIndex];
  if constexpr (kIndex + 1 < std::size(kCompiled)) {
    if (widths.wide > kThese.wide || widths.narrow > kThese.narrow)
      return with_widths<kIndex + 1>(widths, action);
  }
  action.template operator()<kThese.wide, kThese.narrow>();
}

// Multiplies a stream of limbs, lowest first, by a polynomial's value.
template <int kLimbs>
class Scaler {
 public:
  HOST_DEVICE Scaler(const PackedPolynomial& polynomial, u64 k, int lowest = 0) {
    polynomial.evaluate(factor_, kLimbs, k, lowest);
  }

  HOST_DEVICE u64 next(u64 limb) {
    u128 sum = u128{limb} * factor_[0] + pending_[0];
    const auto finished = static_cast<u64>(sum);
    UNROLL
    for (int i = 1; i < kLimbs; ++i) {
      sum = u128{limb} * factor_[i] + pending_[i] + static_cast<u64>(sum >> 64);
      pending_[i - 1] = static_cast<u64>(sum);
    }
    pending_[kLimbs - 1] = static_cast<u64>(sum >> 64);
    return finished;
  }

 private:
  u64 factor_[kLimbs];
  u64 pending_[kLimbs] = {};
};

// Adds two streams of limbs, of which one may be negated: -x = ~x + 1.
class Adder {
 public:
  HOST_DEVICE explicit Adder(bool negate_x = false, bool negate_y = false)
      : x_mask_(0 - u64{negate_x}), y_mask_(0 - u64{negate_y}), carry_(negate_x || negate_y) {}

  HOST_DEVICE u64 next(u64 x, u64 y) {
    const u128 sum = u128{x ^ x_mask_} + (y ^ y_mask_) + carry_;
    carry_ = static_cast<u64>(sum >> 64);
    return static_cast<u64>(sum);
  }

 private:
  u64 x_mask_, y_mask_, carry_;
};

// Where a thread works on a leaf's numbers. Their limbs lie `pitch` apart. Only those limbs that a number has
// reached are worked on.
struct LeafNumbers {
  u64 *q, *t, *dq, *dt;
  int pitch;
};

template <int kNarrow>
HOST_DEVICE void leaf_r(const Leaves& leaves, u64 leaf, u64* r, int pitch) {
  const int size = static_cast<int>(leaves.r.size);
  for (int i = 0; i < size; ++i) r[i * pitch] = i == 0;
  int used = 1;
  for (u64 k = leaves.start(leaf), end = leaves.start(leaf + 1); k < end; ++k) {
    Scaler<kNarrow> times_r(leaves.series.r, k);
    used = std::min(used + kNarrow, size);
    for (int i = 0; i < used; ++i) r[i * pitch] = times_r.next(r[i * pitch]);
    while (used > 1 && r[(used - 1) * pitch] == 0) --used;
  }
}

// T' <- p Q' + r T',  Q' <- q Q' + (q / k) Q.
template <int kWide, int kNarrow>
HOST_DEVICE void prepend_to_derivatives(const SeriesTerms& series, u64 k, const LeafNumbers& x, int used) {
  Scaler<kWide> times_p(series.p, k), times_q(series.q, k), times_q_over_k(series.q, k, 1);
  Scaler<kNarrow> times_r(series.r, k);
  Adder dt, dq;
  for (int at = 0; at < used * x.pitch; at += x.pitch) {
    x.dt[at] = dt.next(times_p.next(x.dq[at]), times_r.next(x.dt[at]));
    x.dq[at] = dq.next(times_q.next(x.dq[at]), times_q_over_k.next(x.q[at]));
  }
}

// Horner's rule from the last term down: T <- +- p Q +- r T,  Q <- q Q.
template <int kWide, int kNarrow>
HOST_DEVICE void leaf_q_and_t(const Leaves& leaves, u64 leaf, const LeafNumbers& x) {
  const SeriesTerms& series = leaves.series;
  const int size = static_cast<int>(leaves.q.size);
  for (int at = 0; at < size * x.pitch; at += x.pitch) {
    x.q[at] = at == 0;
    x.t[at] = 0;
    if (series.harmonic) x.dq[at] = x.dt[at] = 0;
  }
  const auto is_unused = [&](int at) {
    return (x.q[at] | x.t[at]) == 0 && (!series.harmonic || (x.dq[at] | x.dt[at]) == 0);
  };
  int used = 1;
  for (u64 done = 0; done < leaves.terms; ++done) {
    const u64 k = leaves.start(leaf + 1) - 1 - done;
    used = std::min(used + kWide, size);
    if (series.harmonic) prepend_to_derivatives<kWide, kNarrow>(series, k, x, used);
    Scaler<kWide> times_p(series.p, k), times_q(series.q, k);
    Scaler<kNarrow> times_r(series.r, k);
    Adder t(series.signs == Signs::last_positive && done % 2 != 0, series.signs == Signs::first_positive);
    for (int at = 0; at < used * x.pitch; at += x.pitch) {
      const u64 q_limb = x.q[at];
      x.t[at] = t.next(times_p.next(q_limb), times_r.next(x.t[at]));
      x.q[at] = times_q.next(q_limb);
    }
    while (is_unused((used - 1) * x.pitch)) --used;
  }
}

}  // namespace pidigits
