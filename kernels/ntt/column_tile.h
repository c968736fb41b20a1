// Some stages of a block that is too long for shared memory. Seen as a matrix of 2^stages rows, its columns
// are independent. Neighbouring threads take neighbouring columns, so every access is a whole cache line and
// a warp shares its twiddles. A thread holds 8 or 16 rows at a time, in two rounds with an exchange between.
#pragma once

#include "kernels/ntt/layout.h"
#include "kernels/ntt/truncation.h"
#include "kernels/runtime/nvidia.h"

NAMESPACE(pidigits::ntt)

// The words of shared memory through which a column's threads exchange their points.
#define EXCHANGE_WORDS(stages) (TILE_COLUMNS(stages, HAS_WARPS) << (stages))

// A thread's view of its tile.
typedef struct {
  int stages;
  int primes;           // whose residues lie together
  u32 width;            // of the matrix
  u32 matrix;           // which one, counted through the batch
  u64 start;            // its first word
  u32 index;            // among the tiles of the matrix
  u32 column;           // within the tile
  u32 rank;             // among the column's threads
  LOCAL u32* exchange;  // from the thread's column on
} ColumnTile;

DEVICE ColumnTile column_tile(int stages, int primes, u32 width, u32 block, LOCAL u32* exchange) {
  const u32 columns = TILE_COLUMNS(stages, HAS_WARPS);
  const u32 own = thread_in_block() % columns;
  const u32 matrix = block / (width / columns);
  return (ColumnTile){stages,
                      primes,
                      width,
                      matrix,
                      (u64)matrix * ((width << stages) * primes),
                      block - matrix * (width / columns),
                      own,
                      columns == kWarp ? own_warp() : thread_in_block() / columns,
                      exchange + own};
}

// The place within the matrix of the thread's first point, and from there to each next one.
DEVICE u32 first_place(ColumnTile tile, bool is_spread) {
  return (is_spread ? spread_row(tile.stages, tile.rank, 0) : packed_row(tile.stages, tile.rank, 0)) *
             tile.width +
         tile.index * TILE_COLUMNS(tile.stages, HAS_WARPS) + tile.column;
}
DEVICE u32 place_step(ColumnTile tile, bool is_spread) {
  return is_spread ? COLUMN_THREADS(tile.stages) * tile.width : tile.width;
}

// From spread to packed rows, or back. A barrier must precede the exchange's next use.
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

// Whether the thread's packed rows lie in the first so many eighths of the matrix.
DEVICE bool is_within(ColumnTile tile, int eighths) {
  return tile.rank * kEighths < (u32)eighths * COLUMN_THREADS(tile.stages);
}

// Forward from spread to packed points, or inverse from packed to spread. The matrix is node 1 of `heap`.
DEVICE void transform_column(ColumnTile tile, Field f, Direction direction, u32* x,
                             LOCAL const Twiddle* heap) {
  const Round outer = spread_round(tile.stages, 1, false), inner = packed_round(tile.stages, 1, tile.rank);
  butterflies(f, direction, direction == kForward ? outer : inner, x, heap);
  exchange_rows(tile, direction, x);
  butterflies(f, direction, direction == kForward ? inner : outer, x, heap);
}

// The thread's points before a pass, and after it. `words` begins at the run of the wanted prime.
DEVICE void load_column(ColumnTile tile, Direction direction, GLOBAL const u32* words, u32* x) {
  const bool is_spread = direction == kForward;
  words += tile.start + word_of(first_place(tile, is_spread), tile.primes);
  UNROLL
  for (int i = 0; i < THREAD_POINTS(tile.stages); ++i, words += place_step(tile, is_spread) * tile.primes)
    x[i] = *words;
}

DEVICE void store_column(ColumnTile tile, Direction direction, GLOBAL u32* words, const u32* x) {
  const bool is_spread = direction != kForward;
  words += tile.start + word_of(first_place(tile, is_spread), tile.primes);
  UNROLL
  for (int i = 0; i < THREAD_POINTS(tile.stages); ++i, words += place_step(tile, is_spread) * tile.primes)
    *words = x[i];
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
