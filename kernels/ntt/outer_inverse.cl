// The last pass of a product. A thread ends the inverse transform of its points modulo all five primes, so it
// holds whole columns; and its warp holds runs of 32, which it carries into limbs.
#include "kernels/limbs/segment.h"
#include "kernels/ntt/column_tile.h"
#include "kernels/ntt/crt.h"

NAMESPACE(pidigits::ntt)

TEMPLATE((int kStages))
KERNEL_WITHIN(TILE_THREADS(kStages, HAS_WARPS), outer_inverse_registers(kStages))
outer_inverse(const u32 first_block, WINDOW(window), POINTER(const u32, spectra), const u64 pitch,
              const u32 width, POINTER(const RootTables, tables), const Crt crt) {
  SHARED u32 exchange[EXCHANGE_WORDS(kStages)];
  ALIGNED(16) SHARED Twiddle roots[kPrimes * FIRST_ROOTS(kStages)];
  SHARED CarryExchange carries;
  LOCATE_WINDOW(window);
  LOCATE(spectra);
  LOCATE(tables);
  const ColumnTile tile = column_tile(kStages, width, block_index(first_block), exchange);
  u32 x[kPrimes][THREAD_POINTS(kStages)];
  UNROLL
  for (int prime = 0; prime < kPrimes; ++prime)
    load_column(tile, kInverse, spectra + prime * pitch, x[prime]);
  load_first_roots(kStages, kInverse, tables, roots);
  UNROLL
  for (int prime = 0; prime < kPrimes; ++prime) {
    transform_column(tile, field(prime), kInverse, x[prime], roots + prime * FIRST_ROOTS(kStages), 0, true,
                     0);
    if (prime + 1 < kPrimes) block_barrier();
  }
  const SegmentWriter writer = segment_writer(window, tile.matrix, 0);
  UNROLL
  for (int i = 0; i < THREAD_POINTS(kStages); ++i) {
    const u32 place = first_place(tile, true) + i * place_step(tile, true);
    if (skips_group(writer, place)) continue;
    u32 residues[kPrimes];
    UNROLL
    for (int prime = 0; prime < kPrimes; ++prime) residues[prime] = x[prime][i];
    store_group(writer, place, column_from_residues(crt, residues), &carries);
  }
}

END_NAMESPACE
