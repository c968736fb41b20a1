// Some stages of a block that is too long for shared memory. Seen as a matrix of 2^stages rows, its columns
// are independent. Neighbouring threads take neighbouring columns, so every access is a whole cache line and
// a warp shares its twiddles. A thread holds up to 16 rows; more take a second round after an exchange.
#pragma once

#include "kernels/ntt/layout.h"
#include "kernels/ntt/roots.h"

NAMESPACE(pidigits::ntt)

// The words of shared memory through which a column's threads exchange their points.
#define EXCHANGE_WORDS(stages) (COLUMN_THREADS(stages) == 1 ? 1 : TILE_COLUMNS(stages, HAS_WARPS) << (stages))

// A thread's view of its tile.
typedef struct {
  int stages;
  u32 width;   // of the matrix
  u32 matrix;  // which one, counted through the batch
  u32 column;
  u32 rank;             // among the column's threads
  LOCAL u32* exchange;  // from the thread's column on
} ColumnTile;

DEVICE ColumnTile column_tile(int stages, u32 width, u32 block, LOCAL u32* exchange) {
  const u32 columns = TILE_COLUMNS(stages, HAS_WARPS);
  const u32 own = thread_in_block() % columns;
  return (ColumnTile){stages,
                      width,
                      block / (width / columns),
                      block % (width / columns) * columns + own,
                      COLUMN_THREADS(stages) == 1 ? 0 : thread_in_block() / columns,
                      exchange + own};
}

// Where the matrix begins, and the places of the thread's points within it.
DEVICE u64 matrix_start(ColumnTile tile) { return (u64)tile.matrix * (tile.width << tile.stages); }
DEVICE u32 spread(ColumnTile tile, int i) {
  return spread_row(tile.stages, tile.rank, i) * tile.width + tile.column;
}
DEVICE u32 packed(ColumnTile tile, int i) {
  return packed_row(tile.stages, tile.rank, i) * tile.width + tile.column;
}

// From spread to packed rows, or back.
DEVICE void exchange_rows(ColumnTile tile, Direction direction, u32* x) {
  const u32 pitch = TILE_COLUMNS(tile.stages, HAS_WARPS);
  UNROLL
  for (int i = 0; i < THREAD_POINTS(tile.stages); ++i) {
    const u32 row =
        direction == kForward ? spread_row(tile.stages, tile.rank, i) : packed_row(tile.stages, tile.rank, i);
    tile.exchange[row * pitch] = x[i];
  }
  block_barrier();
  UNROLL
  for (int i = 0; i < THREAD_POINTS(tile.stages); ++i) {
    const u32 row =
        direction == kForward ? packed_row(tile.stages, tile.rank, i) : spread_row(tile.stages, tile.rank, i);
    x[i] = tile.exchange[row * pitch];
  }
}

// Forward from spread to packed points of block `node`, or inverse from packed to spread. A barrier must
// precede the exchange's next use.
DEVICE void transform_column(ColumnTile tile, Field f, Direction direction, u32* x,
                             LOCAL const Twiddle* roots, u32 node, bool is_whole) {
  const Round outer = spread_round(tile.stages, node, is_whole);
  if (COLUMN_THREADS(tile.stages) == 1) {
    butterflies(f, direction, outer, x, roots);
    return;
  }
  const Round inner = packed_round(tile.stages, node, tile.rank);
  butterflies(f, direction, direction == kForward ? outer : inner, x, roots);
  exchange_rows(tile, direction, x);
  butterflies(f, direction, direction == kForward ? inner : outer, x, roots);
}

// For a pass in place: the thread's points before it, and after it.
DEVICE void load_column(ColumnTile tile, Direction direction, GLOBAL const u32* points, u32* x) {
  UNROLL
  for (int i = 0; i < THREAD_POINTS(tile.stages); ++i)
    x[i] = (points + matrix_start(tile))[direction == kForward ? spread(tile, i) : packed(tile, i)];
}

DEVICE void store_column(ColumnTile tile, Direction direction, GLOBAL u32* points, const u32* x) {
  UNROLL
  for (int i = 0; i < THREAD_POINTS(tile.stages); ++i)
    (points + matrix_start(tile))[direction == kForward ? packed(tile, i) : spread(tile, i)] = x[i];
}

// Each prime's twiddles for a transform's first stages.
#define FIRST_ROOTS(stages) (1 << ((stages)-1))

DEVICE void load_first_roots(int stages, Direction direction, GLOBAL const RootTables* tables,
                             LOCAL Twiddle* roots) {
  const u32 count = FIRST_ROOTS(stages);
  for (u32 i = thread_in_block(); i < kPrimes * count; i += TILE_THREADS(stages, HAS_WARPS))
    roots[i] = tables->of[direction][i / count].low[i % count];
  block_barrier();
}

END_NAMESPACE
