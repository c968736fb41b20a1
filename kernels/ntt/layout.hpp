// Which thread holds which point of a transform, and where it puts the point for the next thread.
#pragma once

#include <algorithm>

#include "platform/portable.hpp"

namespace pidigits::ntt {

inline constexpr int kRadix = 16;  // the points that a thread holds, for four stages
inline constexpr int kRowThreads = 256;

// A row of 512 leaves. In the first round a thread's points lie kPart apart, which splits the row into 16
// parts. In the second they lie kPair apart within a part, which splits that into 16 pairs of leaves. In the
// third each thread has one pair. The functions give places in two arrays of shared memory.
template <int kLeaf>
struct RowLayout {
  static constexpr int kPair = 2 * kLeaf;
  static constexpr int kPart = kRadix * kPair;  // also the threads that have work in the first two rounds

  // Parts begin kPair banks apart, so that the threads of a warp meet different banks. Pairs lie an odd
  // number of vector loads apart.
  static constexpr int kPartPitch = kPart + kPair;
  static constexpr int kPairPitch = kLeaf == 8 ? kPair + 4 : kPair;
  static constexpr int kPairsPitch = kRadix * kPairPitch + kPair;
  static constexpr int kVectorBytes = kLeaf % 2 == 0 ? 16 : 8;

  HOST_DEVICE static u32 after_first(u32 thread, int i) { return i * kPartPitch + thread; }
  HOST_DEVICE static u32 before_second(u32 thread, int i) {
    return thread / kPair * kPartPitch + thread % kPair + i * kPair;
  }

  HOST_DEVICE static u32 after_second(u32 thread, int i) {
    return thread / kPair * kPairsPitch + thread % kPair + i * kPairPitch;
  }
  HOST_DEVICE static u32 before_third(u32 thread) {
    return thread / kRadix * kPairsPitch + thread % kRadix * kPairPitch;
  }

  // The twiddles form a heap: the row is node 1, and node n has the children 2n and 2n + 1.
  HOST_DEVICE static u32 second_node(u32 thread) { return kRadix + thread / kPair; }
  HOST_DEVICE static u32 third_node(u32 thread) { return kRowThreads + thread; }
};

// Which root a node at that depth of the heap has, if the row is block `block` of its transform, or holds
// 2^skipped short ones.
HOST_DEVICE u32 root_of_node(u32 node, int depth, u32 block, int skipped) {
  const int stage = std::max(depth - skipped, 0);
  return (block << stage) + (node & ((1 << stage) - 1));
}

// One column of a matrix of 2^kStages rows, shared by kWarps threads. Their rows are spread out on the side
// of the limbs, and packed together on the side of the leaves.
template <int kStages>
struct ColumnLayout {
  // Eight points a thread where two rounds of them suffice: more threads then fit the registers.
  static constexpr int kRoundStages = kStages <= 6 ? std::min(kStages, 3) : 4;
  static constexpr int kPoints = 1 << kRoundStages;
  static constexpr int kWarps = 1 << (kStages - kRoundStages);
  // Of the stages within a thread's packed rows, the first round has done so many.
  static constexpr int kDoneStages = 2 * kRoundStages - kStages;

  HOST_DEVICE static u32 spread_row(u32 warp, int i) { return warp + i * kWarps; }
  HOST_DEVICE static u32 packed_row(u32 warp, int i) { return warp * kPoints + i; }
  HOST_DEVICE static u32 second_node(u32 node, u32 warp) { return node * kWarps + warp; }
};

}  // namespace pidigits::ntt
