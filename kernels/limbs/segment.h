// Writes a window's limbs from their columns, a segment to a warp, and leaves each segment's overflow for
// carries.cl.
#pragma once

#include "kernels/limbs/group_carries.h"

NAMESPACE(pidigits)

// For one item. Its places count from an origin, so that 32 bits hold them.
typedef struct {
  u64 item, origin;
  u32 first, size;         // the wanted places
  u32 groups;              // that they lie in
  GLOBAL u64* limbs;       // from `first` on
  GLOBAL u128* overflows;  // from the segment of `first` on
} SegmentWriter;

// The origin is the start of a segment. An item past the batch wants nothing.
DEVICE SegmentWriter segment_writer(Window window, u64 item, u64 origin) {
  const u64 first = max(window.first, origin);
  const u64 end = max(window.first + window.out.size, first);
  SegmentWriter writer;
  writer.item = item;
  writer.origin = origin;
  writer.first = (u32)(first - origin);
  writer.size = item < window.out.count ? (u32)min(end - first, (u64)1 << 30) : 0;
  writer.groups =
      writer.size == 0 ? 0 : (writer.first % kGroupLimbs + writer.size + kGroupLimbs - 1) / kGroupLimbs;
  writer.limbs = item_of(window.out, item) + (first - window.first);
  writer.overflows = window.overflows + item * segments_in(window) +
                     (segment_of(window, first) - segment_of(window, window.first));
  COMPUTE_ONCE(writer.limbs);
  COMPUTE_ONCE(writer.overflows);
  return writer;
}

DEVICE bool wants(SegmentWriter writer, u32 place) { return place - writer.first < writer.size; }
DEVICE u32 group_of(SegmentWriter writer, u32 place) {
  return place / kGroupLimbs - writer.first / kGroupLimbs;
}

// A true warp can leave out a group that is not wanted. Other threads must all reach the barriers.
DEVICE bool skips_group(SegmentWriter writer, u32 place) {
  return HAS_WARPS && group_of(writer, place) >= writer.groups;
}

// For a window whose segments are single groups. The lanes have consecutive places.
DEVICE void store_group(SegmentWriter writer, u32 place, Column column, LOCAL CarryExchange* exchange) {
  const Carried carried =
      carry_group(wants(writer, place) ? column : zero_column(), (Carried){0, 0, 0, 0}, exchange);
  if (wants(writer, place)) writer.limbs[place - writer.first] = carried.limb;
  if (own_lane() == kWarp - 1 && group_of(writer, place) < writer.groups)
    writer.overflows[group_of(writer, place)] = overflow_of(carried);
}

DEVICE u32 warp_index(u32 first_block) {
  return block_index(first_block) * (block_size() / kWarp) + own_warp();
}

// For a window of long segments, with a warp for each. `warp` counts through the launch.
DEVICE SegmentWriter long_segment_writer(Window window, u32 warp) {
  const u32 per_item = (u32)segments_in(window);
  return segment_writer(window, warp / per_item,
                        (window.first / kLongSegmentLimbs + warp % per_item) * kLongSegmentLimbs);
}

// The lane's place in one group of a long segment.
DEVICE u32 lane_place(int group) { return own_lane() + group * kGroupLimbs; }

// Takes the lane's column in each group, which is zero where it is not wanted.
DEVICE void store_long_segment(SegmentWriter writer, const Column* columns, LOCAL CarryExchange* exchange) {
  Carried carried = {0, 0, 0, 0};
  UNROLL
  for (int group = 0; group < kLongSegmentGroups; ++group) {
    const u32 place = lane_place(group);
    if (skips_group(writer, place)) continue;
    carried = carry_group(columns[group], carried, exchange);
    if (wants(writer, place)) writer.limbs[place - writer.first] = carried.limb;
  }
  if (own_lane() == kWarp - 1 && writer.size != 0) *writer.overflows = overflow_of(carried);
}

END_NAMESPACE
