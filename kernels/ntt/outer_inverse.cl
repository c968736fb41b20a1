// The last pass of a product. A thread ends the inverse transform of its points modulo all five primes, so it
// holds whole columns; and its warp holds runs of 32, which it carries into limbs. A block takes several
// adjacent tiles in turn, and carries from each into the next, so that its part of each row is one segment.
#include "kernels/limbs/segment.h"
#include "kernels/ntt/column_tile.h"
#include "kernels/ntt/crt.h"

NAMESPACE(pidigits::ntt)

// From packed to spread points. The eighths that were left out are filled in before the last three stages.
DEVICE void undo_stages(ColumnTile tile, Field f, u32* x, LOCAL const Twiddle* roots, int eighths,
                        Extrapolation extrapolation) {
  if (is_within(tile, eighths)) butterflies(f, kInverse, packed_round(tile.stages, 0, tile.rank), x, roots);
  exchange_rows(tile, kInverse, x);
  Round within_eighths = spread_round(tile.stages, 0, true), across_eighths = within_eighths;
  within_eighths.first_stage = across_eighths.stages = 3;
  butterflies(f, kInverse, within_eighths, x, roots);
  extrapolate(f, extrapolation, eighths, THREAD_POINTS(tile.stages), x);
  butterflies(f, kInverse, across_eighths, x, roots);
}

TEMPLATE((int kStages))
KERNEL_WITHIN(TILE_THREADS(kStages, HAS_WARPS), outer_inverse_registers(kStages))
outer_inverse(const u32 first_block, WINDOW(window), POINTER(const u32, spectra), const u32 width,
              const int eighths, POINTER(const RootTables, tables), const Crt crt,
              const Extrapolations extrapolations) {
  SHARED u32 exchange[EXCHANGE_WORDS(kStages)];
  ALIGNED(16) SHARED Twiddle roots[kPrimes * FIRST_ROOTS(kStages)];
  SHARED CarryExchange exchange_of_carries;
  ALIGNED(16) SHARED Carried carried[1 << kStages];  // so far, in each row
  LOCATE_WINDOW(window);
  LOCATE(spectra);
  LOCATE(tables);
  const u32 turns = window.span.segment_limbs / kGroupLimbs;
  ColumnTile tile = column_tile(kStages, kPrimes, width, block_index(first_block) * turns, exchange);
  if (thread_in_block() < 1 << kStages) carried[thread_in_block()] = no_carry();
  load_first_roots(kStages, kInverse, tables, roots);
  const SegmentWriter writer = item_writer(window, tile.matrix);
  for (u32 turn = 0; turn < turns; ++turn, ++tile.index) {
    u32 x[kPrimes][THREAD_POINTS(kStages)] = {{0}};
    if (is_within(tile, eighths)) {
      UNROLL
      for (int prime = 0; prime < kPrimes; ++prime)
        load_column(tile, kInverse, spectra + prime * kRunPoints, x[prime]);
    }
    UNROLL
    for (int prime = 0; prime < kPrimes; ++prime) {
      undo_stages(tile, field(prime), x[prime], roots + prime * FIRST_ROOTS(kStages), eighths,
                  extrapolations.of[prime]);
      block_barrier();
    }
    UNROLL
    for (int i = 0; i < THREAD_POINTS(kStages); ++i) {
      const u32 row = spread_row(kStages, tile.rank, i), group = row * (width / kGroupLimbs) + tile.index;
      if (skips_group(writer, group)) continue;
      // With a choice in the loop, NVIDIA's OpenCL compiler would not unroll it, and keep x in memory.
      const u32 kept_bits = lane_place(group) < writer.first ? 0 : ~0U;
      u32 residues[kPrimes];
      UNROLL
      for (int prime = 0; prime < kPrimes; ++prime) residues[prime] = x[prime][i] & kept_bits;
      Carried so_far = no_carry();
      if (own_lane() == kWarp - 1) so_far = carried[row];
      store_group(writer, group, column_from_residues(crt, residues), &so_far, &exchange_of_carries);
      if (own_lane() == kWarp - 1) carried[row] = so_far;
    }
  }
  block_barrier();
  const u32 row = thread_in_block();
  const u32 segment = (row * (width / kGroupLimbs) + tile.index - 1) / turns - window.span.first_segment;
  if (row < 1 << kStages && segment < window.span.segments)
    writer.overflows[segment] = overflow_of(carried[row]);
}

END_NAMESPACE
