// The first pass of a long operand: a thread reads its limbs once, and transforms them modulo each prime.
#include "kernels/limbs/view.h"
#include "kernels/ntt/column_tile.h"

NAMESPACE(pidigits::ntt)

// One prime's spectra lie `pitch` before the next one's.
TEMPLATE((int kStages))
KERNEL_WITHIN(TILE_THREADS(kStages, HAS_WARPS), outer_forward_registers(kStages))
outer_forward(const u32 first_block, LIMBS(operand), POINTER(u32, spectra), const u64 pitch, const u32 width,
              POINTER(const RootTables, tables)) {
  SHARED u32 exchange[EXCHANGE_WORDS(kStages)];
  ALIGNED(16) SHARED Twiddle roots[kPrimes * FIRST_ROOTS(kStages)];
  LOCATE_LIMBS(operand);
  LOCATE(spectra);
  LOCATE(tables);
  const ColumnTile tile = column_tile(kStages, width, block_index(first_block), exchange);
  u64 limbs[THREAD_POINTS(kStages)];
  UNROLL
  for (int i = 0; i < THREAD_POINTS(kStages); ++i) limbs[i] = limb_of(operand, tile.matrix, spread(tile, i));
  load_first_roots(kStages, kForward, tables, roots);
  NO_UNROLL
  for (int prime = 0; prime < kPrimes; ++prime) {
    const Field f = field(prime);
    u32 x[THREAD_POINTS(kStages)];
    UNROLL
    for (int i = 0; i < THREAD_POINTS(kStages); ++i) x[i] = from_limb(f, limbs[i]);
    transform_column(tile, f, kForward, x, roots + prime * FIRST_ROOTS(kStages), 0, true);
    store_column(tile, kForward, spectra + prime * pitch, x);
    block_barrier();
  }
}

END_NAMESPACE
