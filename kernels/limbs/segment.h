// Writes a window's limbs from their columns, a segment to a warp, and leaves each segment's overflow for
// carries.cl.
#pragma once

#include "kernels/limbs/group_carries.h"

NAMESPACE(pidigits)

// For one item. Its places count from an origin, so that 32 bits hold them.
typedef struct {
  u32 item;
  u64 origin;
  u32 first, size;         // the wanted places
  GLOBAL u64* limbs;       // from `first` on
  GLOBAL u128* overflows;  // from the segment of `first` on
} SegmentWriter;

// For at most so many limbs from the start of one of the window's segments, which count from 0. An item past
// the batch wants nothing.
DEVICE SegmentWriter segment_writer(Window window, u32 item, u32 segment, u32 segment_limbs, u32 limbs) {
  const u64 start = (u64)segment * segment_limbs;
  SegmentWriter writer;
  writer.item = item;
  writer.origin = window.span.first - window.span.skipped + start;
  writer.first = segment == 0 ? window.span.skipped : 0;
  const u32 end = (u32)min(window.out.size + window.span.skipped - start, (u64)limbs);
  writer.size = item < window.out.count ? end - writer.first : 0;
  writer.limbs = item_of(window.out, item) + (start + writer.first - window.span.skipped);
  writer.overflows = window.overflows + (item * window.span.segments + segment);
  COMPUTE_ONCE(writer.limbs);
  COMPUTE_ONCE(writer.overflows);
  return writer;
}

// For a whole item, whose places count from 0.
DEVICE SegmentWriter item_writer(Window window, u32 item) {
  SegmentWriter writer = segment_writer(window, item, 0, 0, ~0U);
  writer.origin = 0;
  writer.first = (u32)window.span.first;
  return writer;
}

DEVICE bool wants(SegmentWriter writer, u32 place) { return place - writer.first < writer.size; }
DEVICE bool wants_group(SegmentWriter writer, u32 group) {
  return (group + 1) * kGroupLimbs - 1 - writer.first < writer.size + kGroupLimbs - 1;
}

// The lane's place in a group.
DEVICE u32 lane_place(u32 group) { return own_lane() + group * kGroupLimbs; }

// A true warp can leave out a group that is not wanted. Other threads must all reach the barriers.
DEVICE bool skips_group(SegmentWriter writer, u32 group) { return HAS_WARPS && !wants_group(writer, group); }

// Takes the lane's column, which is zero below the window. A segment begins with no_carry.
DEVICE void store_group(SegmentWriter writer, u32 group, Column column, Carried* carried,
                        LOCAL CarryExchange* exchange) {
  const u64 limb = carry_group(column, carried, exchange);
  if (wants(writer, lane_place(group))) writer.limbs[lane_place(group) - writer.first] = limb;
}

DEVICE u32 warp_index(u32 first_block) {
  return block_index(first_block) * (block_size() / kWarp) + own_warp();
}

// For a window of long segments, with a warp for each. `warp` counts through the launch.
DEVICE SegmentWriter long_segment_writer(Window window, u32 warp) {
  const u32 item = warp / window.span.segments;
  return segment_writer(window, item, warp - item * window.span.segments, kLongSegmentLimbs,
                        kLongSegmentLimbs);
}

// Takes the lane's column in each group, which is zero below the window.
DEVICE void store_long_segment(SegmentWriter writer, const Column* columns, LOCAL CarryExchange* exchange) {
  Carried carried = no_carry();
  UNROLL
  for (int group = 0; group < kLongSegmentGroups; ++group) {
    if (!skips_group(writer, group)) store_group(writer, group, columns[group], &carried, exchange);
  }
  if (own_lane() == kWarp - 1 && writer.size != 0) *writer.overflows = overflow_of(carried);
}

END_NAMESPACE
