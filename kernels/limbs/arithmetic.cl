// Sums, shifts and scaling: a thread works out a column, and its warp carries.
#include "kernels/limbs/segment.h"

NAMESPACE(pidigits)

// An addend's part of a column. It is never negative, since -x = ~x + 1.
DEVICE u128 share_of(Limbs x, i64 factor, i64 shift, u64 item, u64 place) {
  const u64 limb = shifted_limb(x, shift, item, place);
  if (factor >= 0) return wide_product(limb, factor);
  return plus_limb(wide_product(~limb, -factor), place == 0 ? -factor : 0);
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
  Column columns[kLongSegmentGroups];
  UNROLL
  for (int group = 0; group < kLongSegmentGroups; ++group) {
    columns[group] = zero_column();
    if (!wants(writer, lane_place(group))) continue;
    const u64 place = writer.origin + lane_place(group);
    const u128 sum = wide_sum(share_of(a, a_factor, a_shift, writer.item, place),
                              share_of(b, b_factor, b_shift, writer.item, place));
    columns[group] = column_of(plus_limb(sum, place == 0 ? added : added >> 63));
  }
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
