// The schoolbook product as products of byte matrices, which tensor cores multiply exactly, in integers.
//
// Byte column c of x y is the sum over b of y[b] x[c - b]. One step takes a tile of 64 limbs of columns, and
// y shifted up by k limbs. Both are written as 16 rows of 32 bytes, and then
//   columns[row][n] += sum over b < 32 of shifted y[row][b] x[8k + n - b],
// in which the matrix of x is the same for every row. Steps with k = 0, 4, 8, ... meet every pair of bytes
// once, so m by n limbs take 64 m n byte products.
//
// An instruction gives 8 of a row's 32 columns. Rows and columns are dealt out so that a lane holds the limbs
// `lane` and `lane` + 32 of the tile, both of y and of the columns, and the i-th of four instructions gives
// bytes 2i and 2i + 1 of each. The PTX manual's "Matrix Fragments for mma.m16n8k32" has the registers'
// layout.
#pragma once

#include "kernels/limbs/column.hpp"

namespace pidigits::schoolbook {

inline constexpr int kLanes = 32;
inline constexpr int kTileLimbs = 2 * kLanes;
inline constexpr int kTiles = kLongSegmentLimbs / kTileLimbs;  // of a warp
inline constexpr int kStepLimbs = 4;
inline constexpr int kBytePairs = 4;  // in a limb

// Of a term's shorter operand, x. The byte columns of two such terms stay below 2^31.
inline constexpr u64 kMaxLimbs = 2048;

// A lane's registers in one instruction.
struct YFragment {
  u32 words[4];
};
struct XFragment {
  u32 words[2];
};
struct SumFragment {
  u32 sums[4];
};

// The column of the lane's first or second limb.
HOST_DEVICE Column column_of(const SumFragment (&pairs)[kBytePairs], int half) {
  u64 words[2] = {0, 0};
  UNROLL
  for (int byte = 0; byte < 8; ++byte)
    words[byte / 4] += u64{pairs[byte / 2].sums[2 * half + byte % 2]} << 8 * (byte % 4);
  return Column::of((u128{words[1]} << 32) + words[0]);
}

// The shifts k at which a term reaches the tile of columns from `place` on. Both ends are whole steps.
struct Shifts {
  int first, end;

  HOST_DEVICE static Shifts of(const Term& term, u64 place) {
    const u64 end = std::min(round_up(term.x.size + kStepLimbs, kStepLimbs), place + kTileLimbs);
    const u64 first = place < term.y.size ? 0 : round_up(place + 1 - term.y.size, kStepLimbs);
    return {static_cast<int>(std::min(first, end)), static_cast<int>(end)};
  }
};

// The parts of x and y that a warp needs for a run of shifts, padded with zeros, for shared memory.
class Operands {
 public:
  static constexpr int kXLimbs = 5 * kLanes;
  static constexpr int kShifts = kXLimbs - kStepLimbs;
  static constexpr int kYLimbs = kXLimbs + kLongSegmentLimbs;

  // A lane's part of the loading, for the segment of columns from `place` on.
  HOST_DEVICE void load(const Term& term, u64 item, u64 place, Shifts shifts, int lane) {
    const int count = shifts.end - shifts.first;
    const Stretch y(term.y, item, static_cast<i64>(place) - shifts.first - kXLimbs, kXLimbs - count, kYLimbs);
    const Stretch x(term.x, item, shifts.first - kStepLimbs, 0, kXLimbs);
    UNROLL
    for (int round = 0; round < kYLimbs / kLanes; ++round) {
      const int i = round * kLanes + lane;
      const u64 limb = y[i];
      y_low_[i] = static_cast<u32>(limb);
      y_high_[i] = static_cast<u32>(limb >> 32);
    }
    UNROLL
    for (int round = 0; round < kXLimbs / kLanes; ++round)
      x_[round * kLanes + lane] = x[round * kLanes + lane];
  }

  // In both, `shift` counts from the first that was loaded.
  HOST_DEVICE YFragment y_fragment(int tile, int shift, int lane) const {
    const int i = kXLimbs + tile * kTileLimbs + lane - shift;
    return {{y_low_[i], y_low_[i + kLanes], y_high_[i], y_high_[i + kLanes]}};
  }

  // The lane holds eight bytes of x in falling order, which lie within two limbs.
  HOST_DEVICE void x_fragments(int shift, int lane, XFragment (&pairs)[kBytePairs]) const {
    const int i = kStepLimbs + shift + lane / 8 - lane % 4;
    const u32 words[] = {static_cast<u32>(x_[i - 1]), static_cast<u32>(x_[i - 1] >> 32),
                         static_cast<u32>(x_[i]), static_cast<u32>(x_[i] >> 32)};
    UNROLL
    for (int pair = 0; pair < kBytePairs; ++pair) {
      const u32 falling = 0x1234 + 0x1111 * (2 * (pair % 2) + lane / 4 % 2);
      const u32* from = words + pair / 2;
      pairs[pair] = {{pick_bytes(from[1], from[2], falling), pick_bytes(from[0], from[1], falling)}};
    }
  }

 private:
  // The limbs at start + i of a number, for i from `first` to below `end`, and zero where it has none. One
  // short comparison decides that, so a lane's reads need no branch and overlap.
  class Stretch {
   public:
    HOST_DEVICE Stretch(const Limbs& x, u64 item, i64 start, int first, int end)
        : first_(static_cast<int>(std::clamp<i64>(-start, first, end))),
          count_(static_cast<u32>(std::clamp<i64>(static_cast<i64>(x.size) - start, first_, end) - first_)),
          limbs_(x.item(item) + (start + first_)) {}

    HOST_DEVICE u64 operator[](int i) const {
      return static_cast<u32>(i - first_) < count_ ? limbs_[i - first_] : 0;
    }

   private:
    int first_;
    u32 count_;
    const u64* limbs_;
  };

  // Each hex digit of `places` chooses one of the eight bytes.
  HOST_DEVICE static u32 pick_bytes(u32 low, u32 high, u32 places) {
#ifdef __CUDA_ARCH__
    return __byte_perm(low, high, places);
#else
    u32 picked = 0;
    for (int i = 0; i < 4; ++i)
      picked |= static_cast<u32>((u64{high} << 32 | low) >> 8 * (places >> 4 * i & 7) & 0xff) << 8 * i;
    return picked;
#endif
  }

  // The halves of y's limbs lie apart, so that the lanes meet different banks.
  u32 y_low_[kYLimbs], y_high_[kYLimbs];
  u64 x_[kXLimbs];
};

}  // namespace pidigits::schoolbook
