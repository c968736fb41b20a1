// The bottom of the series' tree: a thread for each leaf, in shared memory.
//
// A block is at most one warp, since shared memory limits how many run. Limb i of a thread's number is at
// i pitch + thread, with an odd pitch: the threads meet different banks when they work, and when they copy
// one number out together.
#include "kernels/series/leaf_sums.h"

NAMESPACE(pidigits)

DEVICE int leaf_pitch() { return HAS_WARPS ? 33 : block_size() + 1; }

DEVICE void copy_leaves(LOCAL const u64* numbers, Limbs out, u64 first_leaf) {
  const u32 threads = leaf_pitch() - 1;
  block_barrier();
  for (u32 leaf = 0; leaf < threads && first_leaf + leaf < out.count; ++leaf) {
    for (u32 i = thread_in_block(); i < out.size; i += threads)
      item_of(out, first_leaf + leaf)[i] = numbers[i * leaf_pitch() + leaf];
  }
  block_barrier();
}

// See Leaves, in leaf.hpp.
TEMPLATE((int kWide, int kNarrow))
KERNEL_OF_ANY_BLOCK sum_leaves(const u32 first_block, TABLE(SeriesTerms, series), const u64 first_term,
                               const u64 terms, LIMBS(r), LIMBS(q), LIMBS(t), LIMBS(dq), LIMBS(dt),
                               SHARED_ARRAY(u64, numbers)) {
  LOCATE_TABLE(SeriesTerms, series);
  LOCATE_LIMBS(r);
  LOCATE_LIMBS(q);
  LOCATE_LIMBS(t);
  LOCATE_LIMBS(dq);
  LOCATE_LIMBS(dt);
  LOCATE_SHARED_ARRAY(numbers);
  const ValueWidths widths = {kWide, kNarrow};
  const u64 leaf = thread_index(first_block), first_leaf = leaf - thread_in_block();
  const u64 first = first_term + leaf * terms;
  const u32 room = (u32)q.size * leaf_pitch();  // of one number of all threads
  LOCAL u64* own = numbers + thread_in_block();
  const LeafNumbers x = {own, own + room, own + 2 * room, own + 3 * room, (int)q.size, leaf_pitch()};

  if (leaf < r.count) leaf_r(series, kNarrow, first, first + terms, own, (int)r.size, leaf_pitch());
  copy_leaves(numbers, r, first_leaf);
  if (leaf < q.count) leaf_q_and_t(series, widths, first, first + terms, x);
  copy_leaves(numbers, q, first_leaf);
  copy_leaves(numbers + room, t, first_leaf);
  if (dq.size == 0) return;
  copy_leaves(numbers + 2 * room, dq, first_leaf);
  copy_leaves(numbers + 3 * room, dt, first_leaf);
}

END_NAMESPACE
