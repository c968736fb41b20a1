// Products with a short operand: column i of x y is the sum of x[j] y[i - j], so m by n limbs take m n
// products. A warp works out one segment of columns, and carries.
#include "kernels/limbs/segment.h"
#include "kernels/limbs/tensor_cores.h"

NAMESPACE(pidigits::schoolbook)

// Without tensor cores. Neighbouring lanes read neighbouring limbs of y, and mostly the same one of x.
DEVICE Column add_limb_products(Column column, Limbs x, Limbs y, u64 item, u64 place) {
  const u64 first = place < y.size ? 0 : place + 1 - y.size;
  const u64 end = min(x.size, place + 1);
  GLOBAL const u64* x_limbs = item_of(x, item) + first;
  GLOBAL const u64* y_limbs = item_of(y, item) + (place - first);
  const int count = first < end ? (int)(end - first) : 0;
  UNROLL_TWICE
  for (int j = 0; j < count; ++j) column = column_plus(column, wide_product(x_limbs[j], y_limbs[-j]));
  return column;
}

// The window of x y + u v. x and u are the shorter operands, and may be empty.
KERNEL_WITHIN(kBlockWarps* kLanes, kRegisters)
schoolbook(const u32 first_block, WINDOW(window), LIMBS(x), LIMBS(y), LIMBS(u), LIMBS(v)) {
  SHARED CarryExchange exchange;
  LOCATE_WINDOW(window);
  LOCATE_LIMBS(x);
  LOCATE_LIMBS(y);
  LOCATE_LIMBS(u);
  LOCATE_LIMBS(v);
  const u32 warp = own_warp();
  const SegmentWriter writer = long_segment_writer(window, block_index(first_block) * kBlockWarps + warp);
  Column columns[kLongSegmentGroups];
#if HAS_WARPS
  SHARED Operands operands[kBlockWarps];
  if (writer.size == 0) return;
  SumFragment sums[kTiles * kBytePairs] = {{{0}}};
  LOCAL Operands* own = &operands[warp];
  if (x.size != 0) add_byte_products(sums, own, reach_of(x, y, writer.item, writer.origin));
  if (u.size != 0) add_byte_products(sums, own, reach_of(u, v, writer.item, writer.origin));
#endif
  UNROLL
  for (int group = 0; group < kLongSegmentGroups; ++group) {
    columns[group] = zero_column();
    if (!wants(writer, lane_place(group))) continue;
#if HAS_WARPS
    columns[group] = column_of_bytes(&sums[group / 2 * kBytePairs], group % 2);
#else
    const u64 place = writer.origin + lane_place(group);
    columns[group] = add_limb_products(columns[group], x, y, writer.item, place);
    columns[group] = add_limb_products(columns[group], u, v, writer.item, place);
#endif
  }
  store_long_segment(writer, columns, &exchange);
}

END_NAMESPACE
