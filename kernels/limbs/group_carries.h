// Carries within a group: 32 threads turn their 32 columns into 32 limbs and an overflow.
//
// A lane's limb is its column's low part, plus the middle part from the lane below, plus what goes upward
// from there: the high part from the lane below that, and the carry of that lane's first sum. Only carries of
// 1 are then left, and those are rare.
#pragma once

#include "kernels/limbs/column.h"
#include "kernels/runtime/nvidia.h"

NAMESPACE(pidigits)

typedef struct {
  u64 limb;
  u128 overflow;  // of the group, in its last lane
} Carried;

DEVICE Carried carried_from(u64 limb, Column column, u32 upward) {
  return (Carried){limb, plus_limb(from_halves(column.high, column.middle), upward)};
}

#if HAS_WARPS

typedef u32 CarryExchange;  // none is needed

// All lanes of a warp call together.
DEVICE Carried carry_group(Column column, LOCAL CarryExchange* unused) {
  const u64 middle_below =
      (u64)from_lane_below((u32)(column.middle >> 32)) << 32 | from_lane_below((u32)column.middle);
  u64 limb = column.low + middle_below;
  u32 upward = from_lane_below(column.high) + (limb < column.low);
  const u32 arriving = from_lane_below(upward);
  limb += arriving;
  // Adding the lanes that generate a carry to those that would pass it on lets the adder of one word ripple
  // them all.
  const u32 generate = lanes_where(limb < arriving);
  if (generate != 0) {
    const u32 pass = lanes_where(limb == ~(u64)0);
    const u64 carries = (2 * (u64)generate + pass) ^ pass;
    limb += carries >> own_lane() & 1;
    upward += (u32)(carries >> kWarp);
  }
  return carried_from(limb, column, upward);
}

// The last group's overflow, for every lane.
DEVICE u128 shared_overflow(Carried carried, LOCAL const CarryExchange* unused) {
  const u64 low = low_half(carried.overflow);
  return from_halves(from_last_lane((u32)high_half(carried.overflow)),
                     (u64)from_last_lane((u32)(low >> 32)) << 32 | from_last_lane((u32)low));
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
DEVICE Carried carry_group(Column column, LOCAL CarryExchange* exchange) {
  const u32 thread = thread_in_block();
  exchange->low[thread] = column.low;
  exchange->middle[thread] = column.middle;
  exchange->high[thread] = column.high;
  block_barrier();
  const LaneSum own = lane_sum(exchange, thread);
  const u64 limb = own.limb + gets_carry(exchange, thread);
  const Carried carried = carried_from(limb, column, own.upward + (own.generates || limb < own.limb));
  if (own_lane() == kWarp - 1) exchange->overflows[thread / kWarp] = carried.overflow;
  block_barrier();
  return carried;
}

DEVICE u128 shared_overflow(Carried unused, LOCAL const CarryExchange* exchange) {
  return exchange->overflows[thread_in_block() / kWarp];
}

#endif

END_NAMESPACE
