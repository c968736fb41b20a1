// Carries within a group: 32 threads turn their 32 columns into 32 limbs and an overflow.
//
// A lane's limb is its column's low part, plus the middle part from the lane below, plus what goes upward
// from there: the high part from the lane below that, and the carry of that lane's first sum. Only carries of
// 1 are then left, and those are rare.
#pragma once

#include "kernels/limbs/column.h"
#include "kernels/runtime/nvidia.h"

NAMESPACE(pidigits)

// What a lane hands to the lane above.
typedef struct ALIGNED(16) {
  u64 middle;
  u32 high, upward;
} Carried;

DEVICE Carried no_carry() { return (Carried){0, 0, 0}; }

// Of the group, in its last lane.
DEVICE u128 overflow_of(Carried last) { return plus_limb(from_halves(last.high, last.middle), last.upward); }

#if HAS_WARPS

typedef u32 CarryExchange;  // none is needed

// Lane 0 gets the last lane's value in the group before.
DEVICE u32 from_column_below(u32 x, u32 before) {
  return from_lane_below(own_lane() == kWarp - 1 ? before : x);
}

// Gives the lane's limb. All lanes of a warp call together. The last one's `carried` comes from the group
// below, and goes on to the one above.
DEVICE u64 carry_group(Column column, Carried* carried, LOCAL CarryExchange* unused) {
  const Carried before = *carried;
  const u64 middle = (u64)from_column_below((u32)(column.middle >> 32), (u32)(before.middle >> 32)) << 32 |
                     from_column_below((u32)column.middle, (u32)before.middle);
  const u128 sum = plus_limb(from_halves(from_column_below(column.high, before.high), middle), column.low);
  u32 upward = (u32)high_half(sum);
  const u128 whole = plus_limb(from_halves(0, low_half(sum)), from_column_below(upward, before.upward));
  u64 limb = low_half(whole);
  // Adding the lanes that generate a carry to those that would pass it on lets the adder of one word ripple
  // them all.
  const u32 generate = lanes_where(high_half(whole) != 0);
  if (generate != 0) {
    const u32 pass = lanes_where(limb == ~(u64)0);
    const u64 carries = (2 * (u64)generate + pass) ^ pass;
    limb += carries >> own_lane() & 1;
    upward += (u32)(carries >> kWarp);
  }
  *carried = (Carried){column.middle, column.high, upward};
  return limb;
}

#else

// Without warps the columns pass through shared memory, and a "warp" is just 32 neighbouring threads.
typedef struct {
  u64 low[kBlock], middle[kBlock];
  u32 high[kBlock];
  u128 overflows[kBlock / kWarp];
} CarryExchange;

typedef struct {
  u64 limb;
  u32 upward;
  bool generates;
} LaneSum;

// Of any thread of the block, before the carries of 1.
DEVICE LaneSum lane_sum(LOCAL const CarryExchange* columns, u32 thread) {
  const u32 lane = thread % kWarp;
  const u64 low = columns->low[thread];
  if (lane == 0) return (LaneSum){low, 0, false};
  const u64 limb = low + columns->middle[thread - 1];
  const u32 upward = columns->high[thread - 1] + (limb < low);
  if (lane == 1) return (LaneSum){limb, upward, false};
  const u64 middle = columns->middle[thread - 2];
  const u32 arriving = columns->high[thread - 2] + (columns->low[thread - 1] + middle < middle);
  return (LaneSum){limb + arriving, upward, limb + arriving < arriving};
}

// The nearest lane below that would not pass a carry on decides, and that is nearly always the next.
DEVICE bool gets_carry(LOCAL const CarryExchange* columns, u32 thread) {
  while (thread % kWarp != 0) {
    const LaneSum below = lane_sum(columns, --thread);
    if (below.limb != ~(u64)0) return below.generates;
  }
  return false;
}

// All threads of the block call together.
DEVICE u64 carry_group(Column column, Carried* carried, LOCAL CarryExchange* exchange) {
  const u32 thread = thread_in_block();
  if (own_lane() == kWarp - 1) exchange->overflows[thread / kWarp] = overflow_of(*carried);
  block_barrier();
  if (own_lane() == 0) column = column_plus(column, exchange->overflows[thread / kWarp]);
  exchange->low[thread] = column.low;
  exchange->middle[thread] = column.middle;
  exchange->high[thread] = column.high;
  block_barrier();
  const LaneSum own = lane_sum(exchange, thread);
  const u64 limb = own.limb + gets_carry(exchange, thread);
  *carried = (Carried){column.middle, column.high, own.upward + (own.generates || limb < own.limb)};
  return limb;
}

#endif

END_NAMESPACE
