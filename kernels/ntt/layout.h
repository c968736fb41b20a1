// Which thread holds which point of a transform, and where it puts the point for the next thread.
#pragma once

#include "kernels/ntt/butterflies.h"

NAMESPACE(pidigits::ntt)

CONSTANT(int, kRadix, 16);  // the most points that a thread holds, for four stages
CONSTANT(int, kRowStages, 9);
CONSTANT(u32, kRowThreads, 256);
CONSTANT(int, kMaxPassStages, 8);  // over columns

// Points lie in memory in runs of 32, and a run's residues modulo all `primes` follow one another. So one
// address serves a thread for every prime. This is the word of a point's first residue.
CONSTANT(u32, kRunPoints, 32);
HOST_DEVICE u32 word_of(u32 point, int primes) {
  return point / kRunPoints * kRunPoints * primes + point % kRunPoints;
}

// A row of 512 leaves. In the first round a thread's points lie a part apart, which splits the row into 16
// parts. In the second they lie a pair apart within a part, which splits that into 16 pairs of leaves. In the
// third each thread has one pair. Sizes that arrays need are macros, since C has no constant functions.
#define PAIR(leaf) (2 * (leaf))
#define PART(leaf) (kRadix * PAIR(leaf))  // also the threads that have work in the first two rounds

// Parts begin a pair's banks apart, so that the threads of a warp meet different banks. Pairs lie an odd
// number of vector loads apart.
#define PART_PITCH(leaf) (PART(leaf) + PAIR(leaf))
#define PAIR_PITCH(leaf) ((leaf) == 8 ? PAIR(leaf) + 4 : PAIR(leaf))
#define PAIRS_PITCH(leaf) (kRadix * PAIR_PITCH(leaf) + PAIR(leaf))

// The places of a thread's points in the array of parts, and in that of pairs.
HOST_DEVICE u32 after_first(int leaf, u32 thread, int i) { return i * PART_PITCH(leaf) + thread; }
HOST_DEVICE u32 before_second(int leaf, u32 thread, int i) {
  return thread / PAIR(leaf) * PART_PITCH(leaf) + thread % PAIR(leaf) + i * PAIR(leaf);
}
HOST_DEVICE u32 after_second(int leaf, u32 thread, int i) {
  return thread / PAIR(leaf) * PAIRS_PITCH(leaf) + thread % PAIR(leaf) + i * PAIR_PITCH(leaf);
}
HOST_DEVICE u32 before_third(int leaf, u32 thread) {
  return thread / kRadix * PAIRS_PITCH(leaf) + thread % kRadix * PAIR_PITCH(leaf);
}

// The twiddles form a heap: the row is node 1, and node n has the children 2n and 2n + 1. Up to four stages
// are skipped: the columns have done them, or the row holds several short transforms.
HOST_DEVICE Round first_round(int skipped) { return (Round){kRadix, skipped, 4, 1, false}; }
HOST_DEVICE Round second_round(int leaf, u32 thread) {
  return (Round){kRadix, 0, 4, kRadix + thread / PAIR(leaf), false};
}
HOST_DEVICE Round third_round(int leaf, u32 thread) {
  return (Round){PAIR(leaf), 0, 1, kRowThreads + thread, false};
}

// Which root a node of the heap has, if the row is block `block` of its transform, or holds 2^skipped short
// ones.
HOST_DEVICE u32 root_of_node(u32 node, u32 block, int skipped) {
  const int stage = max(top_bit(node) - skipped, 0);
  return (block << stage) + (node & ((1 << stage) - 1));
}

// One column of a matrix of 2^4 to 2^8 rows, shared by several threads. Each has eight points where two
// rounds of them suffice: more threads then fit the registers.
#define ROUND_STAGES(stages) ((stages) > 6 ? 4 : 3)
#define THREAD_POINTS(stages) (1 << ROUND_STAGES(stages))
#define COLUMN_THREADS(stages) (1 << ((stages)-ROUND_STAGES(stages)))

// A block of threads has a tile of 32 adjacent columns; or 16, where it cannot have 512 threads.
#define TILE_COLUMNS(stages, has_warps) ((stages) == 8 && !(has_warps) ? 16 : 32)
#define TILE_THREADS(stages, has_warps) (TILE_COLUMNS(stages, has_warps) * COLUMN_THREADS(stages))

// The rows of a column's threads are spread out on the side of the limbs, and packed together on the side of
// the leaves. `rank` is the thread's number within its column.
HOST_DEVICE u32 spread_row(int stages, u32 rank, int i) { return rank + i * COLUMN_THREADS(stages); }
HOST_DEVICE u32 packed_row(int stages, u32 rank, int i) { return rank * THREAD_POINTS(stages) + i; }

// `node` is the matrix's own. Of the stages within a thread's packed rows, the first round may have done
// some.
HOST_DEVICE Round spread_round(int stages, u32 node, bool is_whole) {
  return (Round){THREAD_POINTS(stages), 0, ROUND_STAGES(stages), node, is_whole};
}
HOST_DEVICE Round packed_round(int stages, u32 node, u32 rank) {
  return (Round){THREAD_POINTS(stages), 2 * ROUND_STAGES(stages) - stages, ROUND_STAGES(stages),
                 node * COLUMN_THREADS(stages) + rank, false};
}

// The registers that each kernel may take of an NVIDIA card, which decide how many blocks run at a time.
CONSTANT(int, kRowRegisters, 64);
CONSTANT(int, kOpenClRowRegisters, 80);  // whose compiler would otherwise spill
HOST_DEVICE constexpr int outer_forward_registers(int stages) {
  return stages <= 6 ? 64 : stages == 7 ? 80 : 128;
}
HOST_DEVICE constexpr int outer_inverse_registers(int stages) { return stages <= 6 ? 80 : 128; }
CONSTANT(int, kColumnPassRegisters, 40);

END_NAMESPACE
