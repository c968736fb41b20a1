// A block of threads works out the shares of a run of columns, and then the limbs that they fall in.
#include "kernels/limbs/segment.h"
#include "kernels/remainders/column_sum.h"

NAMESPACE(pidigits::ntt)

KERNEL(kRunColumns)
column_sum(const u32 first_block, WINDOW(window), POINTER(u64, limb_below), POINTER_LIST(residues),
           POINTER(u8, fractions), const ColumnPlan plan) {
  SHARED u32 shares[kRunColumns * kSharePitch];
  SHARED CarryExchange exchange;
  LOCATE_WINDOW(window);
  LOCATE(limb_below);
  LOCATE_LIST(residues);
  LOCATE(fractions);
  ColumnSum sum = {window.out, limb_below, {0}, fractions, plan};
  UNROLL
  for (int i = 0; i < kPrimes; ++i) sum.residues[i] = (GLOBAL const u32*)residues[i];

  const u32 thread = thread_in_block();
  const u32 run = block_index(first_block);
  const u64 start = (u64)run * kRunLimbs;
  store_share(&sum, start, min(start + kRunLimbs, sum.out.size), thread, shares);
  block_barrier();

  const SegmentWriter writer =
      segment_writer(window, 0, run * (kRunLimbs / kGroupLimbs), kGroupLimbs, kRunLimbs);
  if (skips_group(writer, thread / kGroupLimbs)) return;
  const Column column =
      wants(writer, thread) ? column_of(limb_sum(&sum, start, thread, shares)) : zero_column();
  Carried carried = no_carry();
  store_group(writer, thread / kGroupLimbs, column, &carried, &exchange);
  if (own_lane() == kWarp - 1 && wants_group(writer, thread / kGroupLimbs))
    writer.overflows[thread / kGroupLimbs] = overflow_of(carried);
}

END_NAMESPACE
