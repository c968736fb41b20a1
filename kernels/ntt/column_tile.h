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
  u64 start;   // of that one
  u32 column;
  u32 rank;             // among the column's threads
  LOCAL u32* exchange;  // from the thread's column on
} ColumnTile;

DEVICE ColumnTile column_tile(int stages, u32 width, u32 block, LOCAL u32* exchange) {
  const u32 columns = TILE_COLUMNS(stages, HAS_WARPS);
  const u32 own = thread_in_block() % columns;
  const u32 matrix = block / (width / columns);
  return (ColumnTile){stages,
                      width,
                      matrix,
                      (u64)matrix * (width << stages),
                      block * columns - matrix * width + own,
                      COLUMN_THREADS(stages) == 1 ? 0 : thread_in_block() / columns,
                      exchange + own};
}

// The place within the matrix of the thread's first point, and from there to each next one.
DEVICE u32 first_place(ColumnTile tile, bool is_spread) {
  return (is_spread ? spread_row(tile.stages, tile.rank, 0) : packed_row(tile.stages, tile.rank, 0)) *
             tile.width +
         tile.column;
}
DEVICE u32 place_step(ColumnTile tile, bool is_spread) {
  return is_spread ? COLUMN_THREADS(tile.stages) * tile.width : tile.width;
}

// From spread to packed rows, or back.
DEVICE void exchange_rows(ColumnTile tile, Direction direction, u32* x) {
  const int pitch = TILE_COLUMNS(tile.stages, HAS_WARPS);
  LOCAL u32* spread = tile.exchange + spread_row(tile.stages, tile.rank, 0) * pitch;
  LOCAL u32* packed = tile.exchange + packed_row(tile.stages, tile.rank, 0) * pitch;
  UNROLL
  for (int i = 0; i < THREAD_POINTS(tile.stages); ++i)
    *(direction == kForward ? spread + spread_row(tile.stages, 0, i) * pitch : packed + i * pitch) = x[i];
  block_barrier();
  UNROLL
  for (int i = 0; i < THREAD_POINTS(tile.stages); ++i)
    x[i] = *(direction == kForward ? packed + i * pitch : spread + spread_row(tile.stages, 0, i) * pitch);
}

// Forward from spread to packed points of block `node`, or inverse from packed to spread, but for the first
// stages, which are `done`. A barrier must precede the exchange's next use.
DEVICE void transform_column(ColumnTile tile, Field f, Direction direction, u32* x,
                             LOCAL const Twiddle* roots, u32 node, bool is_whole, int done) {
  Round outer = spread_round(tile.stages, node, is_whole);
  outer.first_stage = done;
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
  points += tile.start + first_place(tile, direction == kForward);
  UNROLL
  for (int i = 0; i < THREAD_POINTS(tile.stages); ++i, points += place_step(tile, direction == kForward))
    x[i] = *points;
}

DEVICE void store_column(ColumnTile tile, Direction direction, GLOBAL u32* points, const u32* x) {
  points += tile.start + first_place(tile, direction != kForward);
  UNROLL
  for (int i = 0; i < THREAD_POINTS(tile.stages); ++i, points += place_step(tile, direction != kForward))
    *points = x[i];
}

// Each prime's twiddles for a transform's first stages.
#define FIRST_ROOTS(stages) (1 << ((stages)-1))

DEVICE void load_first_roots(int stages, Direction direction, GLOBAL const RootTables* tables,
                             LOCAL Twiddle* roots) {
  const u32 count = FIRST_ROOTS(stages);
  UNROLL
  for (u32 first = 0; first < kPrimes * count; first += TILE_THREADS(stages, HAS_WARPS)) {
    const u32 i = first + thread_in_block();
    if (i < kPrimes * count) roots[i] = tables->of[direction][i / count].low[i % count];
  }
  block_barrier();
}

END_NAMESPACE
