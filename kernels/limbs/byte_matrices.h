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

#include "kernels/limbs/column.h"

NAMESPACE(pidigits::schoolbook)

CONSTANT(int, kLanes, 32);
CONSTANT(int, kTileLimbs, (2 * kLanes));
CONSTANT(int, kTiles, (kLongSegmentLimbs / kTileLimbs));  // of a warp
CONSTANT(int, kStepLimbs, 4);
CONSTANT(int, kBytePairs, 4);  // in a limb

// Of a term's shorter operand, x. The byte columns of two such terms stay below 2^31.
CONSTANT(u64, kMaxLimbs, 2048);

// A block of threads has a warp for each of so many segments.
CONSTANT(int, kBlockWarps, 4);
CONSTANT(int, kRegisters, 80);

// A lane's registers in one instruction.
typedef struct {
  u32 words[4];
} YFragment;
typedef struct {
  u32 words[2];
} XFragment;
typedef struct {
  u32 sums[4];
} SumFragment;

// The column of the lane's first or second limb, from the sums of its kBytePairs instructions.
HOST_DEVICE Column column_of_bytes(const SumFragment* pairs, int limb) {
  u64 words[2] = {0, 0};
  UNROLL
  for (int byte = 0; byte < 8; ++byte)
    words[byte / 4] += (u64)pairs[byte / 2].sums[2 * limb + byte % 2] << 8 * (byte % 4);
  return column_of(plus_limb(from_halves(words[1] >> 32, words[1] << 32), words[0]));
}

// Both ends are whole steps.
typedef struct {
  int first, end;
} Shifts;

// The shifts k at which x y reaches the tile of columns from `place` on.
HOST_DEVICE Shifts shifts_of(Limbs x, Limbs y, u64 place) {
  const u64 end = min(round_up(x.size + kStepLimbs, kStepLimbs), place + kTileLimbs);
  const u64 first = place < y.size ? 0 : round_up(place + 1 - y.size, kStepLimbs);
  return (Shifts){(int)min(first, end), (int)end};
}

// The limbs at start + i of a number, for i from `first` to below `end`, and zero where it has none. One
// short comparison decides that, so a lane's reads need no branch and overlap.
typedef struct {
  int first;
  u32 count;
  GLOBAL const u64* limbs;
} Stretch;

HOST_DEVICE Stretch stretch_of(Limbs x, u64 item, i64 start, i64 first, i64 end) {
  first = clamp(-start, first, end);
  const i64 count = clamp((i64)x.size - start, first, end) - first;
  return (Stretch){(int)first, (u32)count, item_of(x, item) + (start + first)};
}

HOST_DEVICE u64 limb_at(Stretch stretch, int i) {
  return (u32)(i - stretch.first) < stretch.count ? stretch.limbs[i - stretch.first] : 0;
}

CONSTANT(int, kXLimbs, (5 * kLanes));
CONSTANT(int, kYLimbs, (kXLimbs + kLongSegmentLimbs));
CONSTANT(int, kLoadedShifts, (kXLimbs - kStepLimbs));

// The parts of x and y that a warp needs for a run of shifts, padded with zeros, in shared memory. The halves
// of y's limbs lie apart, so that the lanes meet different banks.
typedef struct {
  u32 y_low[kYLimbs], y_high[kYLimbs];
  u64 x[kXLimbs];
} Operands;

// A lane's part of the loading, for the segment of columns from `place` on.
HOST_DEVICE void load_operands(LOCAL Operands* operands, Limbs x, Limbs y, u64 item, u64 place, Shifts shifts,
                               int lane) {
  const int count = shifts.end - shifts.first;
  const Stretch of_y = stretch_of(y, item, (i64)place - shifts.first - kXLimbs, kXLimbs - count, kYLimbs);
  const Stretch of_x = stretch_of(x, item, shifts.first - kStepLimbs, 0, kXLimbs);
  UNROLL
  for (int turn = 0; turn < kYLimbs / kLanes; ++turn) {
    const int i = turn * kLanes + lane;
    const u64 limb = limb_at(of_y, i);
    operands->y_low[i] = (u32)limb;
    operands->y_high[i] = (u32)(limb >> 32);
  }
  UNROLL
  for (int turn = 0; turn < kXLimbs / kLanes; ++turn)
    operands->x[turn * kLanes + lane] = limb_at(of_x, turn * kLanes + lane);
}

// Each hex digit of `places` chooses one of the eight bytes.
HOST_DEVICE u32 pick_bytes(u32 low, u32 high, u32 places) {
  u32 picked = 0;
#if defined(__CUDA_ARCH__) || (defined(__OPENCL_C_VERSION__) && HAS_WARPS)
  __asm__("prmt.b32 %0, %1, %2, %3;" : "=r"(picked) : "r"(low), "r"(high), "r"(places));
#else
  for (int i = 0; i < 4; ++i)
    picked |= (u32)(((u64)high << 32 | low) >> 8 * (places >> 4 * i & 7) & 0xff) << 8 * i;
#endif
  return picked;
}

// In both, `shift` counts from the first that was loaded.
HOST_DEVICE YFragment y_fragment(LOCAL const Operands* operands, int tile, int shift, int lane) {
  const int i = kXLimbs + tile * kTileLimbs + lane - shift;
  return (YFragment){
      {operands->y_low[i], operands->y_low[i + kLanes], operands->y_high[i], operands->y_high[i + kLanes]}};
}

// The lane holds eight bytes of x in falling order, which lie within two limbs.
HOST_DEVICE void x_fragments(LOCAL const Operands* operands, int shift, int lane, XFragment* pairs) {
  const int i = kStepLimbs + shift + lane / 8 - lane % 4;
  const u64 low = operands->x[i - 1], high = operands->x[i];
  const u32 words[] = {(u32)low, (u32)(low >> 32), (u32)high, (u32)(high >> 32)};
  UNROLL
  for (int pair = 0; pair < kBytePairs; ++pair) {
    const u32 falling = 0x1234 + 0x1111 * (2 * (pair % 2) + lane / 4 % 2);
    const u32* from = words + pair / 2;
    pairs[pair].words[0] = pick_bytes(from[1], from[2], falling);
    pairs[pair].words[1] = pick_bytes(from[0], from[1], falling);
  }
}

END_NAMESPACE
