// The stages of the tree of remainders that ../butterflies.hpp describes, two at a time. A butterfly's
// halves or quarters lie `apart`, and it takes `count` vectors of each. Bounds are multiples of the prime.
#pragma once

#include "kernels/ntt/cpu/field.hpp"

namespace pidigits::cpu_ntt {

// Memory that is wanted next: runs of 2^run_shift cache lines, `pitch` bytes apart. Butterflies ask for it a
// line at a time, so that it arrives while they work. Asked for all at once, it would stall the core as long
// as reading it.
template <class Unit>
class Lookahead {
 public:
  static constexpr u64 kLineBytes = 64;

  Lookahead() = default;
  Lookahead(const void* first, u64 lines) : Lookahead(first, lines, kMaxStages, 0) {}
  Lookahead(const void* first, u64 lines, int run_shift, u64 pitch)
      : address_(std::bit_cast<u64>(first)),
        lines_(lines),
        run_mask_((u64{1} << run_shift) - 1),
        gap_(pitch - (kLineBytes << run_shift)) {}

  void fetch_a_line() {
    if (lines_ == 0) return;
    __builtin_prefetch(std::bit_cast<const void*>(address_), 0, 2);
    address_ += kLineBytes;
    if ((--lines_ & run_mask_) == 0) address_ += gap_;
  }

 private:
  u64 address_ = 0, lines_ = 0, run_mask_ = 0, gap_ = 0;
};

template <class Unit>
struct Butterflies {
  using Vector = typename Unit::Vector;
  using F = Field<Unit>;
  using Factor = typename F::Factor;
  using Ahead = Lookahead<Unit>;

  // The forward stages take and give values within 2.13. A product by a twiddle is small whatever its factor
  // was, so only the first part, which meets no twiddle, has to be reduced.
  static void split_in_two(const F f, Vector* x, u64 apart, u64 count, Vector w) {
    for (u64 i = 0; i < count; ++i) {
      const Vector high = f.times(x[apart + i], w);
      const Vector low = f.reduce(x[i]);
      x[i] = low + high;
      x[apart + i] = low - high;
    }
  }

  // `w` splits the block, and `left_w` and `right_w` its halves. The last quarter goes through two products
  // in a row, a longer wait than a core can look ahead. So the first is started one round early.
  [[gnu::always_inline]] static void split_in_four(const F f, Vector* x, u64 apart, u64 count, Factor w,
                                                   Factor left_w, Factor right_w, Ahead& ahead) {
    Vector d = f.times(x[3 * apart], w);
    for (Vector* const end = x + count; x != end; ++x) {
      ahead.fetch_a_line();
      const Vector sum = x[apart] + d, difference = x[apart] - d;
      if (x + 1 != end) d = f.times(x[3 * apart + 1], w);
      const Vector left = f.times(sum, left_w);
      const Vector right = f.times(difference, right_w);
      const Vector c = f.times(x[2 * apart], w);
      const Vector a = f.reduce(x[0]);
      x[0] = (a + c) + left;
      x[apart] = (a + c) - left;
      x[2 * apart] = (a - c) + right;
      x[3 * apart] = (a - c) - right;
    }
  }

  // The inverse stages take the inverse twiddles, and each doubles the block. They take and give values
  // within 1.

  static void join_two(const F f, Vector* x, u64 apart, u64 count, Vector w) {
    for (u64 i = 0; i < count; ++i) {
      const Vector left = x[i];
      const Vector right = x[apart + i];
      x[i] = f.reduce(left + right);
      x[apart + i] = f.times(left - right, w);
    }
  }

  // Here too the first of two products in a row is started one round early.
  [[gnu::always_inline]] static void join_four(const F f, Vector* x, u64 apart, u64 count, Factor w,
                                               Factor left_w, Factor right_w, Ahead& ahead) {
    Vector b = f.times(x[0] - x[apart], left_w);
    Vector d = f.times(x[2 * apart] - x[3 * apart], right_w);
    for (Vector* const end = x + count; x != end; ++x) {
      ahead.fetch_a_line();
      const Vector sum = b + d, difference = b - d;
      if (x + 1 != end) {
        b = f.times(x[1] - x[apart + 1], left_w);
        d = f.times(x[2 * apart + 1] - x[3 * apart + 1], right_w);
      }
      const Vector a = x[0] + x[apart];
      const Vector c = x[2 * apart] + x[3 * apart];
      x[3 * apart] = f.times(difference, w);
      x[2 * apart] = f.times(a - c, w);
      x[apart] = f.reduce(sum);
      x[0] = f.reduce(a + c);
    }
  }

  // The last two stages of a whole transform. They leave values within 4.
  static void join_whole(const F f, Vector* x, u64 apart, u64 count, Vector right_w, Ahead& ahead) {
    for (Vector* const end = x + count; x != end; ++x) {
      ahead.fetch_a_line();
      const Vector d = f.times(x[2 * apart] - x[3 * apart], right_w);
      const Vector a = x[0] + x[apart], b = x[0] - x[apart], c = x[2 * apart] + x[3 * apart];
      x[0] = a + c;
      x[apart] = b + d;
      x[2 * apart] = a - c;
      x[3 * apart] = b - d;
    }
  }

  // 2^stages rows of `width` vectors, whose columns go through that many stages. Only the first `wanted` rows
  // of the transform are computed, or known to the inverse.
  struct Matrix {
    Vector* corner;
    int stages;
    u64 width, pitch;
    i64 wanted = rows();

    i64 rows() const { return i64{1} << stages; }
    Vector* row(u64 index) const { return corner + index * pitch; }
    // The vectors from one of the parts that so many stages make, to the next.
    u64 distance(int step) const { return pitch << (stages - step); }
    Matrix part(int step, i64 which) const {
      return {corner + which * distance(step), stages - step, width, pitch,
              wanted - which * (rows() >> step)};
    }
    // So many of those parts have wanted rows.
    i64 wanted_parts(int step) const {
      return std::min(((wanted - 1) >> (stages - step)) + 1, i64{1} << step);
    }

    // Calls butterflies(x, apart, count) for all of the first part.
    template <class Action>
    [[gnu::always_inline]] void for_each_run(int step, const Action& butterflies) const {
      const u64 apart = distance(step), count = width == pitch ? apart : width;
      for (u64 at = 0; at < apart; at += std::max(count, pitch)) butterflies(corner + at, apart, count);
    }
  };

  // Undoes the first stages of a block, on some of its columns or all.
  static void inverse(const F& f, const Block& block, const Matrix& x, const Twiddles& twiddles,
                      Ahead& ahead) {
    if (!block.is_whole || x.stages < 2) return inverse_part(f, x, twiddles, ahead, 0, 0);
    for (i64 i = 0; i < 4 && x.stages > 2; ++i) inverse_part(f, x.part(2, i), twiddles, ahead, 2, i);
    x.for_each_run(2, [&](auto... run) { join_whole(f, run..., twiddle(twiddles, 1, 1), ahead); });
  }

  // The twiddles of a block's first `stages` stages, and with `lanes` those of the three that follow. Block 0
  // of a cyclic transform has them in a table; those of any other are made in `room`.
  static const Twiddles& twiddles_of(const Block& block, Direction direction, int stages, bool lanes,
                                     Twiddles& room) {
    const Roots& table = block.prime->roots(direction);
    if (block.index == 0 && block.twist == nullptr) return table.of_block_zero;
    const F f(block.prime->value);

    // root(index 2^s) for every s at once: a product over the bits of the index.
    double factors[2 * kMaxLanes];
    for (int s = 0; s < kMaxRowStages; s += Unit::kLanes) {
      Vector product = F::all(1);
      if (block.twist != nullptr) {
        const double* powers = block.twist->powers[static_cast<int>(direction)];
        std::memcpy(&product, powers + kMaxStages - block.shape.stages + s, sizeof product);
      }
      for (u64 bits = block.index; bits != 0; bits &= bits - 1) {
        Vector root;
        std::memcpy(&root, table.of_powers_of_two + std::countr_zero(bits) + s, sizeof root);
        product = f.times(product, root);
      }
      product = f.reduce(product);
      std::memcpy(factors + s, &product, sizeof product);
    }

    for (int s = 0; s < stages; ++s) {
      const int start = Twiddles::start(s);
      scale(f, room.by_stage + start, table.of_block_zero.by_stage + start, 1 << s, factors[s]);
    }
    for (unsigned i = 0; lanes && i < std::size(room.by_lane); ++i) {
      scale(f, room.by_lane[i], table.of_block_zero.by_lane[i], 1 << stages,
            factors[stages + std::bit_width(i + 1) - 1]);
    }
    return room;
  }

  static Vector* vectors(double* points) { return reinterpret_cast<Vector*>(points); }
  static const Vector* vectors(const double* points) { return reinterpret_cast<const Vector*>(points); }

  // The stages of a matrix that is part `part` of a block, from `stage` on. Depth first, so that a part that
  // fits a cache is finished there.
  static void forward(const F& f, const Matrix& x, const Twiddles& twiddles, Ahead& ahead, int stage = 0,
                      u64 part = 0) {
    const int step = x.stages % 2 == 0 ? 2 : 1;
    const Vector w = twiddle(twiddles, stage, part);
    if (step == 1) {
      x.for_each_run(1, [&](auto... run) { split_in_two(f, run..., w); });
    } else {
      const Factor left_w = f.factor(twiddle(twiddles, stage + 1, 2 * part)),
                   right_w = f.factor(twiddle(twiddles, stage + 1, 2 * part + 1));
      Ahead own = ahead;  // which no store can change
      x.for_each_run(2, [&](auto... run) { split_in_four(f, run..., f.factor(w), left_w, right_w, own); });
      ahead = own;
    }
    for (i64 i = 0; step < x.stages && i < x.wanted_parts(step); ++i)
      forward(f, x.part(step, i), twiddles, ahead, stage + step, (part << step) + i);
  }

  static void inverse_part(const F& f, const Matrix& x, const Twiddles& twiddles, Ahead& ahead, int stage,
                           u64 part) {
    const int step = x.stages % 2 == 0 ? 2 : 1;
    for (i64 i = 0; i < 1 << step && step < x.stages; ++i)
      inverse_part(f, x.part(step, i), twiddles, ahead, stage + step, (part << step) + i);
    const Vector w = twiddle(twiddles, stage, part);
    if (step == 1) {
      x.for_each_run(1, [&](auto... run) { join_two(f, run..., w); });
    } else {
      const Factor left_w = f.factor(twiddle(twiddles, stage + 1, 2 * part)),
                   right_w = f.factor(twiddle(twiddles, stage + 1, 2 * part + 1));
      Ahead own = ahead;
      x.for_each_run(2, [&](auto... run) { join_four(f, run..., f.factor(w), left_w, right_w, own); });
      ahead = own;
    }
  }

  static Vector twiddle(const Twiddles& twiddles, int stage, u64 part) {
    return F::all(twiddles.by_stage[Twiddles::start(stage) + part]);
  }

 private:
  static void scale(const F f, double* out, const double* in, int count, double factor) {
    for (int i = 0; i * Unit::kLanes < count; ++i) {
      vectors(out)[i] = f.reduce(f.times(vectors(in)[i], F::all(factor)));
    }
  }
};

}  // namespace pidigits::cpu_ntt
