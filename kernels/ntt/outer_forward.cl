// The first pass of a long operand: a thread reads its limbs once, and transforms them modulo each prime.
#include "kernels/limbs/view.h"
#include "kernels/ntt/column_tile.h"

NAMESPACE(pidigits::ntt)

// With kIsHalf the operand fills at most half of the
// transform, as most do. The first stage then only copies it to the other half.
TEMPLATE((int kStages, int kIsHalf))
KERNEL_WITHIN(TILE_THREADS(kStages, HAS_WARPS), outer_forward_registers(kStages))
outer_forward(const u32 first_block, LIMBS(operand), POINTER(u32, spectra), const u32 width,
              const int eighths, POINTER(const RootTables, tables)) {
  SHARED u32 exchange[EXCHANGE_WORDS(kStages)];
  ALIGNED(16) SHARED Twiddle roots[kPrimes * FIRST_ROOTS(kStages)];
  LOCATE_LIMBS(operand);
  LOCATE(spectra);
  LOCATE(tables);
  const ColumnTile tile = column_tile(kStages, kPrimes, width, block_index(first_block), exchange);
  const int filled = THREAD_POINTS(kStages) >> kIsHalf;
  GLOBAL const u64* item = item_of(operand, tile.matrix);
  u64 limbs[THREAD_POINTS(kStages)];
  UNROLL
  for (int i = 0; i < filled; ++i) {
    const u32 place = first_place(tile, true) + i * place_step(tile, true);
    limbs[i] = place < (u32)operand.size ? item[place] : 0;
  }
  load_first_roots(kStages, kForward, tables, roots);
  Round first_stages = spread_round(kStages, 0, true);
  first_stages.first_stage = kIsHalf;
  UNROLL
  for (int prime = 0; prime < kPrimes; ++prime) {
    const Field f = field(prime);
    u32 x[THREAD_POINTS(kStages)];
    UNROLL
    for (int i = 0; i < THREAD_POINTS(kStages); ++i) x[i] = from_limb(f, limbs[i % filled]);
    LOCAL const Twiddle* own_roots = roots + prime * FIRST_ROOTS(kStages);
    butterflies(f, kForward, first_stages, x, own_roots);
    exchange_rows(tile, kForward, x);
    if (is_within(tile, eighths)) {
      butterflies(f, kForward, packed_round(kStages, 0, tile.rank), x, own_roots);
      store_column(tile, kForward, spectra + prime * kRunPoints, x);
    }
    if (prime + 1 < kPrimes) block_barrier();
  }
}

END_NAMESPACE
