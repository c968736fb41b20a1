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
    if (!block.is_whole || x.stages < 2) {
      for (i64 row = 0; row < x.rows(); ++row)
        load(source.from(row * pitch), x.row(row), x.width,
             [weight = weight_of(block)](Words limbs) { return point(limbs, weight); });
      return B::forward(f, x, twiddles, ahead);
    }
    FirstStages first(f, block, x, twiddles, ahead);
    u64 place = 0;
    x.for_each_run(2, [&](Vector* out, u64 /*apart*/, u64 count) {
      first.split(out, count, source.from(place));
      place += pitch;
    });
    ahead = first.ahead_;
    for (i64 i = 0; i < first.parts_ && x.stages > 2; ++i) B::forward(f, x.part(2, i), twiddles, ahead, 2, i);
  }

 private:
  static constexpr u64 kLanes = Unit::kLanes;

  FirstStages(const F& f, const Block& block, const Matrix& x, const Twiddles& twiddles, const Ahead& ahead)
      : f_(f),
        weight_(weight_of(block)),
        right_w_(B::twiddle(twiddles, 1, 1)),
        apart_(x.distance(2)),
        quarter_(block.shape.length() / 4),
        parts_(x.wanted_parts(2)),
        tile_(x.width * kLanes),
        ahead_(ahead) {}

  static Words words_at(const u64* limbs) {
    Words words;
    std::memcpy(&words, limbs, sizeof words);
    return words;
  }

  // This is (p - 1) / 2^kLimbShift, and so -1 / 2^kLimbShift.
  static Vector weight_of(const Block& block) {
    return F::all(static_cast<double>(block.prime->value >> kLimbShift));
  }

  // A limb over 2^kLimbShift, between -1 and 0.001.
  static Vector point(Words limbs, Vector weight) {
    return Unit::subtract_product(F::from_words(limbs >> kLimbShift),
                                  F::from_words(limbs & ((u64{1} << kLimbShift) - 1)), weight);
  }

  // In stretches where the same quarters have limbs.
  [[gnu::always_inline]] void split(Vector* out, u64 count, Limbs x) {
    while (count != 0) {
      const u64 filled =
          (x.size > 0) + (x.size > quarter_) + (x.size > 2 * quarter_) + (x.size > 3 * quarter_);
      const u64 run = filled == 0 ? count : std::min((x.size - (filled - 1) * quarter_) / kLanes, count);
      if (run == 0) {
        u64 padded[4 * kLanes];
        for (u64 i = 0; i < 4 * kLanes; ++i) padded[i] = x.limb(0, i / kLanes * quarter_ + i % kLanes);
        split_run<4>(out, 1, padded, kLanes);
      } else if (filled == 0) {
        split_run<0>(out, run, x.data, quarter_);
      } else if (filled == 1) {
        split_run<1>(out, run, x.data, quarter_);
      } else if (filled == 2) {
        split_run<2>(out, run, x.data, quarter_);
      } else if (filled == 3) {
        split_run<3>(out, run, x.data, quarter_);
      } else {
        split_run<4>(out, run, x.data, quarter_);
      }
      const u64 done = std::max<u64>(run, 1);
      out += done;
      count -= done;
      x = x.from(done * kLanes);
    }
  }

  // It gives values within 2.01. A sum of more than two points is moved there by 2 p.
  template <int kFilled>
  [[gnu::always_inline]] void split_run(Vector* out, u64 count, const u64* limbs, u64 distance) {
    for (u64 i = 0; i < count; ++i, ++out) {
      ahead_.fetch_a_line();
      const auto read = [&](int which) {
        const u64* place = limbs + which * distance + i * kLanes;
        __builtin_prefetch(place + tile_, 0, 2);
        return point(words_at(place), weight_);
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
      out[0] = kFilled <= 2 ? sum[0] + sum[1] : Unit::multiply_add(f_.modulus(), F::all(2), sum[0] + sum[1]);
      out[apart_] = sum[0] - sum[1];
      if (parts_ <= 2) continue;
      const Vector right = kFilled < 2 ? Vector{} : f_.times(difference[1], right_w_);
      out[2 * apart_] = difference[0] + right;
      if (parts_ == 4) out[3 * apart_] = difference[0] - right;
    }
  }

  F f_;
  Vector weight_, right_w_;
  u64 apart_;    // the quarters of the matrix, in vectors
  u64 quarter_;  // and those of the number, in limbs
  i64 parts_;    // the quarters that are wanted
  u64 tile_;     // the limbs from one tile to the next, which are asked for meanwhile
  Ahead ahead_;
};

}  // namespace pidigits::cpu_ntt
