// The stages between the outer pass and the rows. They run at the speed of memory.
#include "kernels/ntt/column_tile.h"

NAMESPACE(pidigits::ntt)

// The spectra of `count` items, prime after prime. While its points arrive, a block of threads gathers its
// twiddles as a heap whose node 1 is its matrix.
TEMPLATE((int kDirection))
KERNEL_WITHIN(TILE_THREADS(kMaxPassStages, HAS_WARPS), kColumnPassRegisters)
middle(const u32 first_block, POINTER(u32, spectra), const u32 count, const u32 width, const int outer_stages,
       POINTER(const RootTables, tables)) {
  SHARED u32 exchange[EXCHANGE_WORDS(kMaxPassStages)];
  ALIGNED(16) SHARED Twiddle heap[1 << kMaxPassStages];
  LOCATE(spectra);
  LOCATE(tables);
  const Direction direction = (Direction)kDirection;
  const ColumnTile tile = column_tile(kMaxPassStages, width, block_index(first_block), exchange);
  const u32 block = tile.matrix & ((1 << outer_stages) - 1);
  const int prime = (tile.matrix >> outer_stages) / count;
  u32 x[THREAD_POINTS(kMaxPassStages)];
  load_column(tile, direction, spectra, x);

  const u32 node = thread_in_block();
  if (node != 0 && node < 1 << kMaxPassStages)
    heap[node] = tables->of[direction][prime].low[root_of_node(node, block, 0)];
  block_barrier();

  transform_column(tile, field(prime), direction, x, heap, 1, false, 0);
  store_column(tile, direction, spectra, x);
}

END_NAMESPACE
