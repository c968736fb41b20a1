// The stages of the tree of remainders that ../butterflies.hpp describes, two at a time. A block is `count`
// vectors for each of its halves or quarters. Bounds are multiples of the prime.
#pragma once

#include "kernels/ntt/cpu/field.hpp"

namespace pidigits::cpu_ntt {

// Memory that is wanted next: runs of 2^run_shift cache lines, `pitch` bytes apart, at one or two addresses.
// Butterflies ask for it a line at a time, so that it arrives while they work. Asked for all at once, it
// would stall the core as long as reading it.
template <class Unit>
struct Lookahead {
  static constexpr u64 kLineBytes = 64;

  const void* first = nullptr;
  u64 lines = 0;
  int run_shift = 63;
  u64 pitch = 0;
  const void* second = nullptr;
  u64 second_lines = 0;  // at most `lines`
  u64 second_pitch = 0;
  u64 line = 0;

  void fetch_a_line() {
    if (line == lines) return;
    const u64 run = line >> run_shift;
    const u64 offset = (line - (run << run_shift)) * kLineBytes;
    __builtin_prefetch(static_cast<const char*>(first) + run * pitch + offset, 0, 2);
    if (line++ < second_lines)
      __builtin_prefetch(static_cast<const char*>(second) + run * second_pitch + offset, 0, 2);
  }
};

template <class Unit>
struct Butterflies {
  using Vector = typename Unit::Vector;
  using F = Field<Unit>;
  using Ahead = Lookahead<Unit>;

  // The forward stages take and give values within 2.13. A product by a twiddle is small whatever its factor
  // was, so only the first part, which meets no twiddle, has to be reduced. Without kReduces, three stages
  // take 2.13 to 2.9 and then to 4.8.
  template <bool kReduces = true>
  static void split_in_two(const F f, Vector* x, u64 count, Vector w) {
    for (u64 i = 0; i < count; ++i) {
      const Vector high = f.times(x[count + i], w);
      const Vector low = kReduces ? f.reduce(x[i]) : x[i];
      x[i] = low + high;
      x[count + i] = low - high;
    }
  }

  // `w` splits the block, and `left_w` and `right_w` its halves. The last quarter goes through two products
  // in a row, a longer wait than a core can look ahead. So the first is started one round early.
  template <bool kReduces = true>
  static void split_in_four(const F f, Vector* x, u64 count, Vector w, Vector left_w, Vector right_w,
                            Ahead& ahead) {
    Vector d = f.times(x[3 * count], w);
    for (Vector* const end = x + count; x != end; ++x) {
      ahead.fetch_a_line();
      const Vector sum = x[count] + d, difference = x[count] - d;
      if (x + 1 != end) d = f.times(x[3 * count + 1], w);
      const Vector left = f.times(sum, left_w);
      const Vector right = f.times(difference, right_w);
      const Vector c = f.times(x[2 * count], w);
      const Vector a = kReduces ? f.reduce(x[0]) : x[0];
      x[0] = (a + c) + left;
      x[count] = (a + c) - left;
      x[2 * count] = (a - c) + right;
      x[3 * count] = (a - c) - right;
    }
  }

  // The first two stages of a whole transform, whose other twiddles are 1. It takes values from limbs.
  static void split_whole(const F f, Vector* x, u64 count, Vector right_w, Ahead& ahead) {
    for (Vector* const end = x + count; x != end; ++x) {
      ahead.fetch_a_line();
      const Vector a = x[0], b = x[count], c = x[2 * count], d = x[3 * count];
      const Vector right = f.times(b - d, right_w);
      x[0] = (a + c) + (b + d);
      x[count] = (a + c) - (b + d);
      x[2 * count] = (a - c) + right;
      x[3 * count] = (a - c) - right;
    }
  }

  // The inverse stages take the inverse twiddles, and each doubles the block. They take and give values
  // within 1.

  static void join_two(const F f, Vector* x, u64 count, Vector w) {
    for (u64 i = 0; i < count; ++i) {
      const Vector left = x[i];
      const Vector right = x[count + i];
      x[i] = f.reduce(left + right);
      x[count + i] = f.times(left - right, w);
    }
  }

  // Here too the first of two products in a row is started one round early.
  static void join_four(const F f, Vector* x, u64 count, Vector w, Vector left_w, Vector right_w,
                        Ahead& ahead) {
    Vector b = f.times(x[0] - x[count], left_w);
    Vector d = f.times(x[2 * count] - x[3 * count], right_w);
    for (Vector* const end = x + count; x != end; ++x) {
      ahead.fetch_a_line();
      const Vector sum = b + d, difference = b - d;
      if (x + 1 != end) {
        b = f.times(x[1] - x[count + 1], left_w);
        d = f.times(x[2 * count + 1] - x[3 * count + 1], right_w);
      }
      const Vector a = x[0] + x[count];
      const Vector c = x[2 * count] + x[3 * count];
      x[3 * count] = f.times(difference, w);
      x[2 * count] = f.times(a - c, w);
      x[count] = f.reduce(sum);
      x[0] = f.reduce(a + c);
    }
  }

  // The last two stages of a whole transform. They leave values within 4.
  static void join_whole(const F f, Vector* x, u64 count, Vector right_w, Ahead& ahead) {
    for (Vector* const end = x + count; x != end; ++x) {
      ahead.fetch_a_line();
      const Vector d = f.times(x[2 * count] - x[3 * count], right_w);
      const Vector a = x[0] + x[count], b = x[0] - x[count], c = x[2 * count] + x[3 * count];
      x[0] = a + c;
      x[count] = b + d;
      x[2 * count] = a - c;
      x[3 * count] = b - d;
    }
  }

  // The first `stages` stages of a block, of which x holds `size` vectors.
  static void forward(const F& f, const Block& block, Vector* x, u64 size, const Twiddles& twiddles,
                      Ahead& ahead, int stages) {
    if (!block.is_whole || stages < 2) return forward_part(f, x, size, twiddles, ahead, stages, 0, 0);
    split_whole(f, x, size / 4, twiddle(twiddles, 1, 1), ahead);
    for (u64 i = 0; i < 4 && stages > 2; ++i)
      forward_part(f, x + i * size / 4, size / 4, twiddles, ahead, stages, 2, i);
  }

  static void inverse(const F& f, const Block& block, Vector* x, u64 size, const Twiddles& twiddles,
                      Ahead& ahead, int stages) {
    if (!block.is_whole || stages < 2) return inverse_part(f, x, size, twiddles, ahead, stages, 0, 0);
    for (u64 i = 0; i < 4 && stages > 2; ++i)
      inverse_part(f, x + i * size / 4, size / 4, twiddles, ahead, stages, 2, i);
    join_whole(f, x, size / 4, twiddle(twiddles, 1, 1), ahead);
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

 private:
  // Stages [stage, end) of part `part` of a block, `size` vectors long. Depth first, so that a part that fits
  // a cache is finished there.
  static void forward_part(const F& f, Vector* x, u64 size, const Twiddles& twiddles, Ahead& ahead, int end,
                           int stage, u64 part) {
    const int step = (end - stage) % 2 == 0 ? 2 : 1;
    const u64 count = size >> step;
    const Vector w = twiddle(twiddles, stage, part);
    if (step == 1) {
      split_in_two(f, x, count, w);
    } else {
      split_in_four(f, x, count, w, twiddle(twiddles, stage + 1, 2 * part),
                    twiddle(twiddles, stage + 1, 2 * part + 1), ahead);
    }
    for (u64 i = 0; i < 1U << step && stage + step < end; ++i) {
      forward_part(f, x + i * count, count, twiddles, ahead, end, stage + step, (part << step) + i);
    }
  }

  static void inverse_part(const F& f, Vector* x, u64 size, const Twiddles& twiddles, Ahead& ahead, int end,
                           int stage, u64 part) {
    const int step = (end - stage) % 2 == 0 ? 2 : 1;
    const u64 count = size >> step;
    for (u64 i = 0; i < 1U << step && stage + step < end; ++i) {
      inverse_part(f, x + i * count, count, twiddles, ahead, end, stage + step, (part << step) + i);
    }
    const Vector w = twiddle(twiddles, stage, part);
    if (step == 1) {
      join_two(f, x, count, w);
    } else {
      join_four(f, x, count, w, twiddle(twiddles, stage + 1, 2 * part),
                twiddle(twiddles, stage + 1, 2 * part + 1), ahead);
    }
  }

  static Vector twiddle(const Twiddles& twiddles, int stage, u64 part) {
    return F::all(twiddles.by_stage[Twiddles::start(stage) + part]);
  }

  static void scale(const F f, double* out, const double* in, int count, double factor) {
    for (int i = 0; i * Unit::kLanes < count; ++i) {
      vectors(out)[i] = f.reduce(f.times(vectors(in)[i], F::all(factor)));
    }
  }
};

}  // namespace pidigits::cpu_ntt
