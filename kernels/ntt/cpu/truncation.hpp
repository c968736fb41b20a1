// The inverse of a truncated transform. A block a + t b splits into L = a + w b and R = a - w b, and any two
// of these four give the others. So a block of n rows follows from the first k rows of its transform together
// with its own last n - k rows, and at the top those are zero. Bounds are as in butterflies.hpp.
#pragma once

#include "kernels/ntt/cpu/butterflies.hpp"

namespace pidigits::cpu_ntt {

template <class Unit>
class Truncation {
 public:
  using B = Butterflies<Unit>;
  using Matrix = typename B::Matrix;
  using Ahead = Lookahead<Unit>;

  // Gives the wanted rows, and spoils the others. Only a whole transform may have any others. Where they
  // include the upper half, the lower one is a whole transform too.
  static void inverse(const Field<Unit> f, const Block& block, Matrix x, const Twiddles& twiddles,
                      Ahead& ahead) {
    while (2 * x.wanted <= x.rows()) x = x.part(1, 0);
    if (x.stages == 0) return;
    if (x.wanted == x.rows()) return B::inverse(f, block, x, twiddles, ahead);
    const Matrix right = x.part(1, 1);
    B::inverse(f, block, x.part(1, 0), twiddles, ahead);
    for_each_pair(x, right.wanted, right.rows(), [=](Vector& low, Vector& high) {
      high = f.reduce(low);
      low = high + high;
    });
    Truncation{f, *block.prime, twiddles, ahead}.inverse_part(right, 1, 1);
    for_each_pair(x, 0, right.wanted, [=](Vector& low, Vector& high) {
      const Vector l = f.reduce(low), r = high;
      low = l + r;
      high = l - r;
    });
  }

 private:
  using Vector = typename Unit::Vector;
  using F = Field<Unit>;

  Truncation(const F& f, const Prime& prime, const Twiddles& twiddles, Ahead& ahead)
      : f_(f), prime_(prime), twiddles_(twiddles), ahead_(ahead) {}

  // For rows [first, last) of the two halves.
  template <class Action>
  static void for_each_pair(const Matrix x, i64 first, i64 last, const Action action) {
    const u64 apart = x.distance(1);
    for (i64 row = first; row < last; ++row) {
      for (Vector *low = x.row(row), *const end = low + x.width; low != end; ++low) action(*low, low[apart]);
    }
  }

  // The rows past the wanted ones hold the block's own, doubled as if they had been through its stages.
  void inverse_part(const Matrix& x, int stage, u64 part) const {
    const F f = f_;
    const Matrix left = x.part(1, 0), right = x.part(1, 1);
    const Vector w = B::twiddle(prime_.roots(Direction::forward).of_block_zero, stage, part);
    if (right.wanted < 0) {
      const Vector half = F::all(centred(prime_.value / 2 + 1, prime_.value));
      for_each_pair(x, left.wanted, left.rows(),
                    [=](Vector& a, const Vector& b) { a = f.times(a + f.times(b, w), half); });
      inverse_part(left, stage + 1, 2 * part);
    } else if (left.stages != 0) {
      B::inverse_part(f, left, twiddles_, ahead_, stage + 1, 2 * part);
    }
    if (right.wanted <= 0) {
      return for_each_pair(x, 0, left.wanted,
                           [=](Vector& l, const Vector& b) { l = f.reduce(l + l - f.times(b, w)); });
    }
    for_each_pair(x, right.wanted, right.rows(), [=](Vector& l, Vector& b) {
      b = f.reduce(l - f.times(b, w));
      l = f.reduce(l + b);
    });
    inverse_part(right, stage + 1, 2 * part + 1);
    for (i64 row = 0; row < right.wanted; ++row)
      B::join_two(f, x.row(row), x.distance(1), x.width, B::twiddle(twiddles_, stage, part));
  }

  F f_;
  const Prime& prime_;
  const Twiddles& twiddles_;
  Ahead& ahead_;
};

}  // namespace pidigits::cpu_ntt
