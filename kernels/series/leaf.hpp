// The leaves of binary splitting: a few terms of a hypergeometric series, summed exactly by one thread.
#pragma once

#include "kernels/limbs/limbs.hpp"

namespace pidigits {

struct Linear {
  u64 slope;
  i64 offset;

  HOST_DEVICE u64 operator()(u64 k) const { return slope * k + static_cast<u64>(offset); }
};

// The sum over k >= 0 of (+-1)^k a(k) times the product of p(i) / q(i) for i = 1 to k, where p has three
// linear factors and q(i) = scale i^3. For the terms [first, last), counted as if they began the series:
//   P = prod p(k),   Q = prod q(k),   T / Q = sum (+-1)^(k - first) a(k) prod(i = first..k) p(i) / q(i).
// The terms shrink, so T is positive.
struct Series {
  Linear p[3];
  u64 scale;
  Linear a;
  bool alternating;
};

// Terms up to here keep a(k) within one limb, p(k) within two and q(k) within three.
inline constexpr u64 kMostTerms = u64{1} << 34;
// Of a leaf's Q and T. It bounds the shared memory that a thread needs.
inline constexpr u64 kSeriesLeafLimbs = 64;

// The terms from `first` on, dealt out to a batch of leaves, and room for the leaves' sums.
struct Leaves {
  Series series;
  u64 first;
  u64 terms;      // of every leaf
  Limbs p, q, t;  // q and t have one size

  HOST_DEVICE u64 start(u64 leaf) const { return first + leaf * terms; }
};

// Multiplies a stream of limbs, lowest first, by a short factor.
template <int kLimbs>
struct Scaler {
  u64 factor[kLimbs];
  u64 pending[kLimbs] = {};

  HOST_DEVICE u64 next(u64 limb) {
    u128 sum = u128{limb} * factor[0] + pending[0];
    const auto finished = static_cast<u64>(sum);
    UNROLL
    for (int i = 1; i < kLimbs; ++i) {
      sum = u128{limb} * factor[i] + pending[i] + static_cast<u64>(sum >> 64);
      pending[i - 1] = static_cast<u64>(sum);
    }
    pending[kLimbs - 1] = static_cast<u64>(sum >> 64);
    return finished;
  }
};

HOST_DEVICE Scaler<2> p_scaler(const Series& series, u64 k) {
  const u128 p = u128{series.p[0](k)} * series.p[1](k) * series.p[2](k);
  return {{static_cast<u64>(p), static_cast<u64>(p >> 64)}};
}

HOST_DEVICE Scaler<3> q_scaler(const Series& series, u64 k) {
  const u128 cube = u128{k} * k * k;
  Scaler<1> scale{{series.scale}};
  return {{scale.next(static_cast<u64>(cube)), scale.next(static_cast<u64>(cube >> 64)), scale.next(0)}};
}

// In both functions a number's limbs lie `pitch` apart, and only those that it has reached are worked on.

HOST_DEVICE void leaf_p(const Leaves& leaves, u64 leaf, u64* p, int pitch) {
  const int size = static_cast<int>(leaves.p.size);
  for (int i = 0; i < size; ++i) p[i * pitch] = i == 0;
  int used = 1;
  for (u64 k = leaves.start(leaf), end = leaves.start(leaf + 1); k < end; ++k) {
    Scaler<2> times_p = p_scaler(leaves.series, k);
    used = std::min(used + 2, size);
    for (int i = 0; i < used; ++i) p[i * pitch] = times_p.next(p[i * pitch]);
    while (p[(used - 1) * pitch] == 0) --used;
  }
}

// Horner's rule from the last term down: T <- p (a Q -+ T), Q <- q Q.
HOST_DEVICE void leaf_q_and_t(const Leaves& leaves, u64 leaf, u64* q, u64* t, int pitch) {
  const Series& series = leaves.series;
  const int size = static_cast<int>(leaves.q.size);
  for (int i = 0; i < size; ++i) {
    q[i * pitch] = i == 0;
    t[i * pitch] = 0;
  }
  const u64 negate = series.alternating ? ~u64{0} : 0;  // -T = ~T + 1
  int used = 1;
  for (u64 k = leaves.start(leaf + 1), begin = leaves.start(leaf); k-- > begin;) {
    Scaler<2> times_p = p_scaler(series, k);
    Scaler<3> times_q = q_scaler(series, k);
    const u64 a = series.a(k);
    u64 carry = negate & 1;
    used = std::min(used + 3, size);
    for (int i = 0; i < used; ++i) {
      const u64 q_limb = q[i * pitch];
      const u128 sum = u128{q_limb} * a + (t[i * pitch] ^ negate) + carry;
      carry = static_cast<u64>(sum >> 64);
      t[i * pitch] = times_p.next(static_cast<u64>(sum));
      q[i * pitch] = times_q.next(q_limb);
    }
    while ((q[(used - 1) * pitch] | t[(used - 1) * pitch]) == 0) --used;
  }
}

}  // namespace pidigits
