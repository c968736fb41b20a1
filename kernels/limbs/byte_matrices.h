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
CONSTANT(int, kRegisters, 72);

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

// A term's operands, as seen from the segment of columns that a warp works out.
typedef struct {
  GLOBAL const u64 *x, *y;  // y from the segment's place on
  int x_size;
  int y_below,
      y_above;  // its limbs on either side of that place, as far as they matter; the second may be negative
} Reach;

HOST_DEVICE Reach reach_of(Limbs x, Limbs y, u64 item, u64 place) {
  const i64 enough = 2 * kMaxLimbs;
  return (Reach){item_of(x, item), item_of(y, item) + place, (int)x.size, (int)min((i64)place, enough),
                 (int)clamp((i64)(y.size - place), -enough, enough)};
}

// Both ends are whole steps.
typedef struct {
  int first, end;
} Shifts;

HOST_DEVICE int whole_steps(int limbs) { return (limbs + kStepLimbs - 1) & -kStepLimbs; }

// The shifts k at which x y reaches a tile of the segment.
HOST_DEVICE Shifts shifts_of(Reach reach, int tile) {
  const int end = min(whole_steps(reach.x_size + kStepLimbs), reach.y_below + (tile + 1) * kTileLimbs);
  return (Shifts){clamp(whole_steps(tile * kTileLimbs + 1 - reach.y_above), 0, end), end};
}

CONSTANT(int, kXLimbs, (5 * kLanes));
CONSTANT(int, kYLimbs, (kXLimbs + kLongSegmentLimbs));
CONSTANT(int, kLoadedShifts, (kXLimbs - kStepLimbs));

// The parts of x and y that a warp needs for a run of shifts, padded with zeros, in shared memory. The low
// halves of y's limbs lie before all the high ones.
typedef struct ALIGNED(16) {
  u32 y_halves[2 * kYLimbs];
  u64 x[kXLimbs];
} Operands;

// A lane's part of loading what the first `turns` * 32 - 4 shifts from `shift` on need. All reads start
// before the first is waited for.
HOST_DEVICE void load_turns(LOCAL Operands* operands, Reach reach, int shift, int lane, int turns) {
  const int y_turns = turns + kLongSegmentGroups, y_index = kYLimbs - y_turns * kLanes + lane;
  const int x_place = shift - kStepLimbs + lane, y_place = y_index - kXLimbs - shift;
  const int y_size = max(reach.y_below + reach.y_above, 0);
  u64 x[kXLimbs / kLanes], y[kYLimbs / kLanes];
  UNROLL
  for (int i = 0; i < turns; ++i) x[i] = limb_within(reach.x + x_place, i * kLanes, -x_place, reach.x_size);
  UNROLL
  for (int i = 0; i < y_turns; ++i)
    y[i] = limb_within(reach.y + y_place, i * kLanes, -reach.y_below - y_place, y_size);
  UNROLL
  for (int i = 0; i < turns; ++i) (operands->x + lane)[i * kLanes] = x[i];
  UNROLL
  for (int i = 0; i < y_turns; ++i) {
    (operands->y_halves + y_index)[i * kLanes] = (u32)y[i];
    (operands->y_halves + kYLimbs + y_index)[i * kLanes] = (u32)(y[i] >> 32);
  }
}

HOST_DEVICE void load_operands(LOCAL Operands* operands, Reach reach, Shifts shifts, int lane) {
  const int few_turns = 2;
  if (shifts.end - shifts.first + kStepLimbs <= few_turns * kLanes) {
    load_turns(operands, reach, shifts.first, lane, few_turns);
  } else {
    load_turns(operands, reach, shifts.first, lane, kXLimbs / kLanes);
  }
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
//
// Word w of a lane's YFragment is the lane's own of 32 adjacent words. Lanes 8w to 8w + 7 point to those,
// four at a time.
HOST_DEVICE LOCAL const u32* y_words(LOCAL const Operands* operands, int tile, int shift, int lane) {
  return operands->y_halves + (lane / 16 * kYLimbs + lane % 16 * 4) + (kXLimbs + tile * kTileLimbs - shift);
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
