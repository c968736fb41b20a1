// The length of a transform, and how its stages are shared among passes over memory.
//
// A length is leaf 2^stages with a leaf of 5 to 8, so the next is at most a quarter longer. The stages stop
// at polynomials of `leaf` coefficients, which are multiplied directly. The last nine stages run on rows that
// a block holds whole. Those before them run on columns, in an outer pass and, if need be, a middle one.
// Those passes wait for memory while the rows wait for arithmetic, so they take over up to four of the nine.
#pragma once

#include <algorithm>
#include <bit>

#include "kernels/ntt/layout.h"
#include "kernels/ntt/truncation.h"

namespace pidigits::ntt {

inline constexpr int kMaxSkippedStages = 4;                    // by a row: those of its first round
inline constexpr int kMinOuterStages = 1 + kMaxSkippedStages;  // on a card with warps
inline constexpr u64 kMinLength = kMinLeaf << (kRowStages - kMaxSkippedStages);
inline constexpr u64 kMaxLength = u64{kMaxLeaf} << kMaxStages;

struct Shape {
  int leaf;
  int stages;
  int early_stages = 0;  // of a row's nine, those that run on columns
  int middle_stages = 0;

  // The shortest of at least so many points. The outer pass carries 32 adjacent columns together, and with
  // eight stages that takes the large blocks of a card with warps.
  static Shape holding(u64 points, bool has_warps = true) {
    const int stages = std::max(static_cast<int>(std::bit_width(points - 1)) - 3, 1);
    Shape shape{std::max(static_cast<int>(ceil_div(points, u64{1} << stages)), kMinLeaf), stages};
    // The outer pass also packs and carries, while the middle one only waits for memory. So the middle one
    // takes all the stages that it can.
    if (shape.column_stages() > kMaxPassStages - (has_warps ? 0 : 1)) shape.middle_stages = kMaxPassStages;
    constexpr int kCheapOuterStages = 6;  // more cost what the rows would save
    if (shape.column_stages() != 0)
      shape.early_stages = std::clamp(kCheapOuterStages - shape.outer_stages(), 0, kMaxSkippedStages);
    return shape;
  }

  u64 length() const { return static_cast<u64>(leaf) << stages; }
  u32 row_length() const { return leaf << kRowStages; }
  int column_stages() const { return std::max(stages - kRowStages, 0); }
  int pass_stages() const { return column_stages() + early_stages; }
  int outer_stages() const { return pass_stages() - middle_stages; }

  // The eighths of the spectrum that a product of so many columns needs. Neither a row, nor the points that a
  // thread of the outer pass holds, are computed in part.
  int eighths_for(u64 columns) const {
    if (column_stages() == 0) return kEighths;
    const u64 unit = ceil_div(kEighths, std::min(1 << column_stages(), COLUMN_THREADS(outer_stages())));
    return static_cast<int>(
        std::clamp<u64>(round_up(ceil_div(kEighths * columns, length()), unit), kMinEighths, kEighths));
  }

  // The points that one prime has for a batch. Short transforms lie several to a row.
  u64 batch_points(u64 count) const { return round_up(count * length(), row_length()); }
};

// The residues of a batch: item after item, and in runs as word_of says.
struct Spectra {
  u32* points = nullptr;
  u64 count = 0;
  int eighths = kEighths;  // of each item, that are computed
};

}  // namespace pidigits::ntt
