// From limbs through the first two stages of a whole transform. Only one of their twiddles is not 1, and an
// operand seldom fills more than two of the four quarters, so they cost little more than loading.
#pragma once

#include "kernels/ntt/cpu/butterflies.hpp"

namespace pidigits::cpu_ntt {

template <class Unit>
class FirstStages {
 public:
  using Vector = typename Unit::Vector;
  using Words = typename Unit::Words;
  using B = Butterflies<Unit>;
  using F = Field<Unit>;
  using Matrix = typename B::Matrix;
  using Ahead = Lookahead<Unit>;

  // `count` vectors from a number's limbs and the zeros above them, each convert(limbs).
  template <class Convert>
  static void load(const Limbs& x, Vector* out, u64 count, const Convert convert) {
    const u64 whole = std::min(x.size / kLanes, count);
    for (u64 i = 0; i < whole; ++i) out[i] = convert(words_at(x.data + i * kLanes));
    if (whole == count) return;
    u64 last[kLanes];
    for (u64 lane = 0; lane < kLanes; ++lane) last[lane] = x.limb(0, whole * kLanes + lane);
    out[whole] = convert(words_at(last));
    std::fill(out + whole + 1, out + count, Vector{});
  }

  // Butterflies::forward of a block's limbs. `source` begins with that of the matrix's corner.
  static void forward(const F f, const Block& block, const Matrix& x, const Limbs& source,
                      const Twiddles& twiddles, Ahead& ahead) {
    const u64 pitch = block.shape.length() >> x.stages;
    const Vector weight = F::all(static_cast<double>(block.prime->value >> kLimbShift));
    if (!block.is_whole || x.stages < 2) {
      for (i64 row = 0; row < x.rows(); ++row)
        load(source.from(row * pitch), x.row(row), x.width, [=](Words limbs) { return point(limbs, weight); });
      return B::forward(f, x, twiddles, ahead);
    }
    FirstStages first{f, weight, B::twiddle(twiddles, 1, 1), x.distance(2), block.shape.length() / 4, x.wanted_parts(2), x.width * kLanes, ahead};
    u64 place = 0;
    x.for_each_run(2, [&](Vector* out, u64 /*apart*/, u64 count) {
      first.split(out, count, source.from(place));
      place += pitch;
    });
    ahead = first.ahead;
    for (i64 i = 0; i < first.parts && x.stages > 2; ++i)
      B::forward_part(f, x.part(2, i), twiddles, ahead, 2, i);
  }

  F f;
  Vector weight, right_w;
  u64 apart;    // the quarters of the matrix, in vectors
  u64 quarter;  // and those of the number, in limbs
  i64 parts;    // the quarters that are wanted
  u64 tile;     // the limbs from one tile to the next, which are asked for meanwhile
  Ahead ahead;

 private:
  static constexpr u64 kLanes = Unit::kLanes;

  static Words words_at(const u64* limbs) {
    Words words;
    std::memcpy(&words, limbs, sizeof words);
    return words;
  }

  // A limb over 2^kLimbShift, between -1 and 0.001. The weight is (p - 1) / 2^kLimbShift, and so the negative
  // of that power's inverse.
  static Vector point(Words limbs, Vector weight) {
    return Unit::subtract_product(F::from_words(limbs >> kLimbShift),
                                  F::from_words(limbs & ((u64{1} << kLimbShift) - 1)), weight);
  }

  // In stretches where the same quarters have limbs.
  [[gnu::always_inline]] void split(Vector* out, u64 count, Limbs x) {
    while (count != 0) {
      const u64 filled = (x.size > 0) + (x.size > quarter) + (x.size > 2 * quarter) + (x.size > 3 * quarter);
      const u64 run = filled == 0 ? count : std::min((x.size - (filled - 1) * quarter) / kLanes, count);
      if (run == 0) {
        u64 padded[4 * kLanes];
        for (u64 i = 0; i < 4 * kLanes; ++i) padded[i] = x.limb(0, i / kLanes * quarter + i % kLanes);
        split_run<4>(out, 1, padded, kLanes);
      } else if (filled == 0) {
        split_run<0>(out, run, x.data, quarter);
      } else if (filled == 1) {
        split_run<1>(out, run, x.data, quarter);
      } else if (filled == 2) {
        split_run<2>(out, run, x.data, quarter);
      } else if (filled == 3) {
        split_run<3>(out, run, x.data, quarter);
      } else {
        split_run<4>(out, run, x.data, quarter);
      }
      const u64 done = std::max<u64>(run, 1);
      out += done;
      count -= done;
      x = x.from(done * kLanes);
    }
  }

  template <int kFilled>
  [[gnu::always_inline]] void split_run(Vector* out, u64 count, const u64* limbs, u64 distance) {
    for (u64 i = 0; i < count; ++i, ++out) {
      ahead.fetch_a_line();
      const auto read = [&](int which) {
        const u64* place = limbs + which * distance + i * kLanes;
        __builtin_prefetch(place + tile, 0, 2);
        return point(words_at(place), weight);
      };
      // Of the even quarters, and of the odd ones.
      Vector sum[2] = {}, difference[2] = {};
#pragma GCC unroll 2
      for (int odd = 0; odd < 2; ++odd) {
        if (odd >= kFilled) break;
        sum[odd] = difference[odd] = read(odd);
        if (odd + 2 >= kFilled) continue;
        const Vector high = read(odd + 2);
        sum[odd] += high;
        difference[odd] -= high;
      }
      out[0] = kFilled <= 2 ? sum[0] + sum[1] : Unit::multiply_add(f.modulus(), F::all(2), sum[0] + sum[1]);
      out[apart] = sum[0] - sum[1];
      if (parts <= 2) continue;
      const Vector right = kFilled < 2 ? Vector{} : f.times(difference[1], right_w);
      out[2 * apart] = difference[0] + right;
      if (parts == 4) out[3 * apart] = difference[0] - right;
    }
  }
};

}  // namespace pidigits::cpu_ntt
