// The bottom of the transform. Blocks of eight leaves are too short to fill vectors, so neighbouring blocks
// are transposed, one into each lane. They take their last three stages side by side, their leaves are
// multiplied, and the results go back the same way.
#pragma once

#include "kernels/ntt/cpu/butterflies.hpp"

namespace pidigits::cpu_ntt {

template <class Unit, int kLeaf>
class LaneBlocks {
 public:
  // Runs the steps on all `blocks` of a row, which lies `offset` points into each spectrum.
  [[gnu::flatten]] static void multiply(const Field<Unit> f, const Spectra& spectra, u64 offset, u64 blocks,
                                        const Twiddles& forward_twiddles, const Twiddles& inverse_twiddles) {
    Vector points[kPoints];
    Vector sum[kPoints];
    Vector held[kLeaves][2 * kLeaf - 1];
    for (u64 block = 0; block < blocks; block += kLanes, offset += kLanes * kPoints) {
      bool sum_is_empty = true;
      for (const Step& step : spectra.steps) {
        gather(points, spectra.operands[step.operand] + offset);
        forward(f, points, forward_twiddles, block);
        if (step.hold) hold(f, held, points, forward_twiddles, block);
        if (step.multiply) {
          (sum_is_empty ? add_products<false> : add_products<true>)(f, sum, points, held);
          sum_is_empty = step.result >= 0;
        }
        if (step.result >= 0) {
          inverse(f, sum, inverse_twiddles, block);
          scatter(spectra.results[step.result] + offset, sum);
        }
      }
    }
  }

 private:
  using Vector = typename Unit::Vector;
  using B = Butterflies<Unit>;
  using F = Field<Unit>;

  static constexpr int kLanes = Unit::kLanes;
  static constexpr int kLeaves = 1 << kLaneStages;
  static constexpr int kPoints = kLeaves * kLeaf;
  using Held = Vector[kLeaves][2 * kLeaf - 1];

  static void gather(Vector* points, const double* blocks) {
    for (int first = 0; first < kPoints; first += kLanes) {
      Unit::transpose(points + first, 1, B::vectors(blocks + first), kPoints / kLanes);
    }
  }

  static void scatter(double* blocks, const Vector* points) {
    for (int first = 0; first < kPoints; first += kLanes) {
      Unit::transpose(B::vectors(blocks + first), kPoints / kLanes, points + first, 1);
    }
  }

  static Vector twiddle(const Twiddles& twiddles, int node, u64 block) {
    return *B::vectors(twiddles.by_lane[node] + block);
  }

  // The leaves end within 1/2.
  static void forward(const F& f, Vector* x, const Twiddles& twiddles, u64 block) {
    Lookahead<Unit> nothing;
    B::template split_in_two<false>(f, x, kPoints / 2, kPoints / 2, twiddle(twiddles, 0, block));
    for (int half = 0; half < 2; ++half) {
      B::template split_in_four<false>(
          f, x + half * kPoints / 2, kLeaf, kLeaf, twiddle(twiddles, 1 + half, block),
          twiddle(twiddles, 3 + 2 * half, block), twiddle(twiddles, 4 + 2 * half, block), nothing);
    }
    for (int i = 0; i < kPoints; ++i) x[i] = f.reduce(x[i]);
  }

  static void inverse(const F& f, Vector* x, const Twiddles& twiddles, u64 block) {
    Lookahead<Unit> nothing;
    for (int half = 0; half < 2; ++half) {
      B::join_four(f, x + half * kPoints / 2, kLeaf, kLeaf, twiddle(twiddles, 1 + half, block),
                   twiddle(twiddles, 3 + 2 * half, block), twiddle(twiddles, 4 + 2 * half, block), nothing);
    }
    B::join_two(f, x, kPoints / 2, kPoints / 2, twiddle(twiddles, 0, block));
  }

  // A leaf is a polynomial modulo t^kLeaf - w, where w is the last twiddle or its negative. Coefficient i of
  // a product is x . (y[i], ..., y[0], w y[kLeaf - 1], ..., w y[i + 1]), so the held factor y is kept in that
  // order.
  static void hold(const F& f, Held& held, const Vector* y, const Twiddles& twiddles, u64 block) {
    for (int leaf = 0; leaf < kLeaves; ++leaf, y += kLeaf) {
      const Vector last_twiddle = twiddle(twiddles, 3 + leaf / 2, block);
      const Vector w = leaf % 2 == 0 ? last_twiddle : -last_twiddle;
      for (int i = 0; i < kLeaf; ++i) held[leaf][i] = y[kLeaf - 1 - i];
      for (int i = 1; i < kLeaf; ++i) held[leaf][kLeaf - 1 + i] = f.times(y[kLeaf - i], w);
    }
  }

  // So many coefficients at a time that their sums stay in registers.
  template <bool kAdds>
  static void add_products(const F f, Vector* sum, const Vector* x, const Held& held) {
    constexpr int kFirst = kLeaf <= 5 ? kLeaf : (kLeaf + 1) / 2, kRest = kLeaf - kFirst;
    for (int leaf = 0; leaf < kLeaves; ++leaf, x += kLeaf, sum += kLeaf) {
      f.template sliding_dots<kLeaf, kFirst>(sum, kAdds, x, held[leaf] + kLeaf - 1);
      if constexpr (kRest != 0)
        f.template sliding_dots<kLeaf, kRest>(sum + kFirst, kAdds, x, held[leaf] + kRest - 1);
    }
  }
};

}  // namespace pidigits::cpu_ntt
