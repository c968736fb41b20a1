// Sums, shifts and scaling: a thread works out a column, and its warp carries.
#include "kernels/limbs/segment.h"

NAMESPACE(pidigits)

// Adds the lane's limbs of factor floor(x 2^shift) to its sums. They are never negative, since -x = ~x + 1;
// the 1 is left to the caller.
DEVICE void add_shares(u128* sums, SegmentWriter writer, Limbs x, i64 factor, i64 shift) {
  const i64 bit = (i64)writer.origin * 64 - shift, source = bit >> 6, enough = 2 * kLongSegmentLimbs;
  const int offset = (int)(bit & 63);
  // The limbs of x, as seen from the segment's first.
  GLOBAL const u64* limbs = item_of(x, writer.item) + source;
  const int first = (int)clamp(-source, (i64)0, enough);
  const int count = writer.size == 0 ? 0 : (int)clamp((i64)x.size - source, (i64)0, enough) - first;
  const u64 sign = (u64)(factor >> 63);
  UNROLL
  for (int group = 0; group < kLongSegmentGroups; ++group) {
    const int place = (int)lane_place(group);
    const u64 low = limb_within(limbs, place, first, count);
    const u64 high = limb_within(limbs, place + 1, first, offset == 0 ? 0 : count);
    const u64 limb = low >> offset | high << 1 << (63 - offset);
    sums[group] = wide_sum(sums[group], wide_product(limb ^ sign, (factor ^ sign) - sign));
  }
}

// See Combination, in limbs.hpp.
KERNEL(kBlock)
combine(const u32 first_block, WINDOW(window), LIMBS(a), const i64 a_factor, const i64 a_shift, LIMBS(b),
        const i64 b_factor, const i64 b_shift, const i64 added) {
  SHARED CarryExchange exchange;
  LOCATE_WINDOW(window);
  LOCATE_LIMBS(a);
  LOCATE_LIMBS(b);
  const SegmentWriter writer = long_segment_writer(window, warp_index(first_block));
  u128 sums[kLongSegmentGroups];
  UNROLL
  for (int group = 0; group < kLongSegmentGroups; ++group) sums[group] = from_halves(0, added >> 63);
  if (writer.origin + own_lane() == 0)
    sums[0] = plus_limb(from_halves(0, added), max(-a_factor, (i64)0) + max(-b_factor, (i64)0));
  if (a.size != 0 || a_factor < 0) add_shares(sums, writer, a, a_factor, a_shift);
  if (b.size != 0 || b_factor < 0) add_shares(sums, writer, b, b_factor, b_shift);
  Column columns[kLongSegmentGroups];
  UNROLL
  for (int group = 0; group < kLongSegmentGroups; ++group) columns[group] = column_of(sums[group]);
  store_long_segment(writer, columns, &exchange);
}

// Both masks are 0 or all ones. And keeps the bits that are in both, xor those in one, and or keeps either.
KERNEL(kBlock)
combine_bits(const u32 first_block, LIMBS(out), LIMBS(x), LIMBS(y), const u64 keeps_both,
             const u64 keeps_one) {
  LOCATE_LIMBS(out);
  LOCATE_LIMBS(x);
  LOCATE_LIMBS(y);
  const u64 place = thread_index(first_block);
  if (place >= out.size) return;
  const u64 a = limb_of(x, 0, place), b = limb_of(y, 0, place);
  out.data[place] = (a & b & keeps_both) | ((a ^ b) & keeps_one);
}

END_NAMESPACE
