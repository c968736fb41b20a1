// A pass over columns as in ../ntt, but modulo one prime, and for blocks that each have a modulus of their
// own.
#include "kernels/ntt/column_tile.h"

NAMESPACE(pidigits::ntt)

// A block of threads first works out its twiddles, as a heap whose node 1 is its matrix.
TEMPLATE((int kStages, int kDirection))
KERNEL_WITHIN(TILE_THREADS(kStages, HAS_WARPS), kColumnPassRegisters)
twisted_columns(const u32 first_block, POINTER(u32, blocks), const int prime, const int width_bits,
                const int stages_before, POINTER(const RootTables, tables), POINTER(const Twist, twists)) {
  SHARED u32 exchange[EXCHANGE_WORDS(kStages)];
  SHARED Twiddle heap[1 << kStages];
  LOCATE(blocks);
  LOCATE(tables);
  LOCATE(twists);
  const Direction direction = (Direction)kDirection;
  const ColumnTile tile = column_tile(kStages, 1, 1U << width_bits, block_index(first_block), exchange);
  u32 x[THREAD_POINTS(kStages)];
  load_column(tile, direction, blocks, x);

  const u32 node = thread_in_block();
  if (node != 0 && node < 1 << kStages) {
    const u32 index = root_of_node(node, tile.matrix & ((1 << stages_before) - 1), 0);
    heap[node] = twisted_root(tables, direction, prime, index, twists + (tile.matrix >> stages_before),
                              stages_before + top_bit(node));
  }
  block_barrier();

  transform_column(tile, field(prime), direction, x, heap);
  store_column(tile, direction, blocks, x);
}

END_NAMESPACE
