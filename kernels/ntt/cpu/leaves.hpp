// The bottom of the transform. Blocks of eight leaves are too short to fill vectors, so neighbouring blocks
// are transposed, one into each lane. They take their last three stages side by side, their leaves are
// multiplied, and the results go back the same way.
#pragma once

#include "kernels/ntt/cpu/butterflies.hpp"

namespace pidigits::cpu_ntt {

template <class Unit, int kLeaf>
class LaneBlocks {
 public:
  // Runs the steps on the blocks of a row, which lies `offset` points into each spectrum.
  [[gnu::flatten]] static void multiply(const Field<Unit> f, const Block& row, const Spectra& spectra,
                                        u64 offset, const Twiddles& forward_twiddles,
                                        const Twiddles& inverse_twiddles) {
    Vector points[kPoints];
    Vector sum[kPoints];
    Held held;
    const u64 length = row.shape.length();
    for (u64 block = 0; block < length / kPoints; block += kLanes, offset += kLanes * kPoints) {
      bool sum_is_empty = true;
      const u64* extent = spectra.extents->steps.data();
      for (const Step& step : spectra.steps) {
        if (row.index * length + block * kPoints >= *extent++) {
          sum_is_empty |= step.result >= 0;  // a square may have been added, since its factor is held further
          continue;
        }
        gather(f, points, spectra.operands[step.operand] + offset, twiddle(forward_twiddles, 0, block));
        Vector* const leaves = step.hold ? held + kLeaf : points;
        const int pitch = step.hold ? kHeld : kLeaf;
        forward(f, leaves, pitch, points, forward_twiddles, block);
        if (step.hold) wrap(f, held, forward_twiddles, block);
        if (step.multiply) {
          (sum_is_empty ? add_products<false> : add_products<true>)(f, sum, leaves, pitch, held);
          sum_is_empty = step.result >= 0;
        }
        if (step.result >= 0) {
          inverse(f, sum, inverse_twiddles, block);
          scatter(f, spectra.results[step.result] + offset, sum, twiddle(inverse_twiddles, 0, block));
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
  static constexpr int kHalf = kPoints / 2;
  static constexpr int kHeld = 2 * kLeaf;  // for each leaf
  using Held = Vector[kLeaves * kHeld];

  // Where a half of a block is no whole number of vectors, its last one overlaps the one before.
  static int start_of_vector(int first) { return std::min(first, kHalf - kLanes); }

  // Transposes the blocks, and runs their first stage. It reduces nothing, and so takes 2.13 to 2.9.
  static void gather(const F f, Vector* x, const double* blocks, Vector w) {
    for (int first = 0; first < kHalf; first += kLanes) {
      const int at = start_of_vector(first);
      Vector low[kLanes], high[kLanes];
      load_square(high, blocks + kHalf + at);
#pragma GCC unroll 8
      for (Vector& point : high) point = f.times(point, w);
      load_square(low, blocks + at);
#pragma GCC unroll 8
      for (int i = 0; i < kLanes; ++i) {
        x[at + i] = low[i] + high[i];
        x[kHalf + at + i] = low[i] - high[i];
      }
    }
  }

  static void scatter(const F f, double* blocks, const Vector* x, Vector w) {
    for (int first = 0; first < kHalf; first += kLanes) {
      const int at = start_of_vector(first);
      Vector low[kLanes], high[kLanes];
#pragma GCC unroll 8
      for (int i = 0; i < kLanes; ++i) {
        high[i] = f.times(x[at + i] - x[kHalf + at + i], w);
        low[i] = f.reduce(x[at + i] + x[kHalf + at + i]);
      }
      store_square(blocks + at, low);
      store_square(blocks + kHalf + at, high);
    }
  }

  static void load_square(Vector* square, const double* blocks) {
    Vector rows[kLanes];
#pragma GCC unroll 8
    for (int lane = 0; lane < kLanes; ++lane)
      std::memcpy(rows + lane, blocks + lane * kPoints, sizeof(Vector));
    Unit::transpose(square, 1, rows, 1);
  }

  static void store_square(double* blocks, const Vector* square) {
    Vector rows[kLanes];
    Unit::transpose(rows, 1, square, 1);
#pragma GCC unroll 8
    for (int lane = 0; lane < kLanes; ++lane)
      std::memcpy(blocks + lane * kPoints, rows + lane, sizeof(Vector));
  }

  static Vector twiddle(const Twiddles& twiddles, int node, u64 block) {
    return *B::vectors(twiddles.by_lane[node] + block);
  }

  // The other two stages, which reach 4.8. The leaves are then reduced, and lie `pitch` apart.
  static void forward(const F f, Vector* out, int pitch, const Vector* x, const Twiddles& twiddles,
                      u64 block) {
    Vector d[2];
#pragma GCC unroll 2
    for (int half = 0; half < 2; ++half)
      d[half] = f.times(x[half * kHalf + 3 * kLeaf], twiddle(twiddles, 1 + half, block));
    for (int i = 0; i < kLeaf; ++i) {
#pragma GCC unroll 2
      for (int half = 0; half < 2; ++half) {
        const Vector* in = x + half * kHalf + i;
        const Vector w = twiddle(twiddles, 1 + half, block);
        const Vector left = f.times(in[kLeaf] + d[half], twiddle(twiddles, 3 + 2 * half, block));
        const Vector right = f.times(in[kLeaf] - d[half], twiddle(twiddles, 4 + 2 * half, block));
        const Vector a = in[0], c = f.times(in[2 * kLeaf], w);
        if (i + 1 < kLeaf) d[half] = f.times(in[3 * kLeaf + 1], w);
        Vector* leaves = out + 4 * half * pitch + i;
        leaves[0] = f.reduce((a + c) + left);
        leaves[pitch] = f.reduce((a + c) - left);
        leaves[2 * pitch] = f.reduce((a - c) + right);
        leaves[3 * pitch] = f.reduce((a - c) - right);
      }
    }
  }

  // All stages but the first, which `scatter` undoes.
  static void inverse(const F& f, Vector* x, const Twiddles& twiddles, u64 block) {
    Lookahead<Unit> nothing;
    for (int half = 0; half < 2; ++half) {
      B::join_four(f, x + half * kHalf, kLeaf, kLeaf, f.factor(twiddle(twiddles, 1 + half, block)),
                   f.factor(twiddle(twiddles, 3 + 2 * half, block)),
                   f.factor(twiddle(twiddles, 4 + 2 * half, block)), nothing);
    }
  }

  // A leaf is a polynomial modulo t^kLeaf - w, where w is the last twiddle or its negative. Coefficient i of
  // a product is the sum of x[j] y[i - j], where y[-k] stands for w y[kLeaf - k]. So those are held too.
  static void wrap(const F f, Held& held, const Twiddles& twiddles, u64 block) {
    for (int leaf = 0; leaf < kLeaves; leaf += 2) {
      const Vector w = twiddle(twiddles, 3 + leaf / 2, block);
      Vector* y = held + leaf * kHeld;
#pragma GCC unroll 8
      for (int i = 1; i < kLeaf; ++i) {
        y[i] = f.times(y[kLeaf + i], w);
        y[kHeld + i] = f.times(y[kHeld + kLeaf + i], -w);
      }
    }
  }

  // So many coefficients at a time that their sums stay in registers.
  template <bool kAdds>
  static void add_products(const F f, Vector* sum, const Vector* x, int pitch, const Held& held) {
    constexpr int kFirst = kLeaf <= 5 ? kLeaf : (kLeaf + 1) / 2, kRest = kLeaf - kFirst;
    for (int leaf = 0; leaf < kLeaves; ++leaf, x += pitch, sum += kLeaf) {
      f.template sliding_dots<kLeaf, kFirst>(sum, kAdds, x, held + leaf * kHeld + kLeaf);
      if constexpr (kRest != 0)
        f.template sliding_dots<kLeaf, kRest>(sum + kFirst, kAdds, x, held + leaf * kHeld + kLeaf + kFirst);
    }
  }
};

}  // namespace pidigits::cpu_ntt
