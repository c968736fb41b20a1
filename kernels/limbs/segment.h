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
  int segment_bits;        // log2 of a segment's limbs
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
  writer.segment_bits = top_bit(window.segment_limbs);
  writer.limbs = item_of(window.out, item) + (first - window.first);
  writer.overflows = window.overflows + item * segments_in(window) +
                     (segment_of(window, first) - segment_of(window, window.first));
  COMPUTE_ONCE(writer.limbs);
  COMPUTE_ONCE(writer.overflows);
  return writer;
}

DEVICE bool wants(SegmentWriter writer, u32 place) { return place - writer.first < writer.size; }
DEVICE bool wants_group(SegmentWriter writer, u32 group) {
  return group - writer.first / kGroupLimbs < writer.groups;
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

// One thread stores what the last lane carried out of a segment's last group.
DEVICE void store_overflow(SegmentWriter writer, u32 group, Carried last) {
  const int bits = writer.segment_bits;
  if (wants_group(writer, group))
    writer.overflows[(group * kGroupLimbs >> bits) - (writer.first >> bits)] = overflow_of(last);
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
