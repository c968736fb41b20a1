// A stencil: every cell becomes the mean of its four neighbours. A step reads one plate and writes another,
// since blocks run in no known order, and only the end of a launch makes them all wait.
#include "kernels/baselines/formulas.h"
#include "kernels/limbs/view.h"

NAMESPACE(pidigits::baselines)

// A block copies its tile and the ring of cells around it to shared memory. Each cell is then fetched about
// once and used four times.
KERNEL(kTileRows* kTileColumns)
heat_step(const u32 first_block, POINTER(const double, from), POINTER(double, to), const u64 side,
          const u32 tiles_across) {
  SHARED double tile[kTileRows + 2][kTileColumns + 2];
  LOCATE(from);
  LOCATE(to);
  const u64 width = side + 2;
  const u32 x = thread_in_block() % kTileColumns + 1;
  const u32 y = thread_in_block() / kTileColumns + 1;
  const u64 column = block_index(first_block) % tiles_across * kTileColumns + x;
  const u64 row = block_index(first_block) / tiles_across * kTileRows + y;
  const u64 at = row * width + column;
  const bool inside = row <= side && column <= side;
  if (inside) {
    tile[y][x] = from[at];
    if (y == 1) tile[y - 1][x] = from[at - width];
    if (x == 1) tile[y][x - 1] = from[at - 1];
    if (y == kTileRows || row == side) tile[y + 1][x] = from[at + width];
    if (x == kTileColumns || column == side) tile[y][x + 1] = from[at + 1];
  }
  block_barrier();  // every thread must get here, those outside the plate too
  if (inside) to[at] = mean_of(tile[y - 1][x], tile[y + 1][x], tile[y][x - 1], tile[y][x + 1]);
}

// Each of `threads` threads takes every so-manyth cell, and the host finds the largest of the blocks'
// results.
KERNEL(kBlock)
largest_change(const u32 first_block, POINTER(const double, before), POINTER(const double, after),
               const u64 cells, const u64 threads, POINTER(double, results)) {
  SHARED double changes[kBlock];
  LOCATE(before);
  LOCATE(after);
  LOCATE(results);
  double change = 0;
  for (u64 at = thread_index(first_block); at < cells; at += threads)
    change = fmax(change, fabs(after[at] - before[at]));
  changes[thread_in_block()] = change;
  block_barrier();
  if (thread_in_block() != 0) return;
  NO_UNROLL
  for (u32 i = 1; i < kBlock; ++i) change = fmax(change, changes[i]);
  results[block_index(first_block)] = change;
}

END_NAMESPACE
