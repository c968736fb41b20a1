// A reduction by hand, for OpenCL; cuda.cu has a library call in its place. Each thread combines every n-th
// item, each block folds its threads' values as a tree, and the host combines the blocks'.
#include "kernels/baselines/formulas.h"
#include "kernels/limbs/view.h"

// The items from `first` to before `end`, over `threads` threads.
KERNEL(kBlock)
reduce_items(const u32 first_block, const int which, const u64 first, const u64 end, const u64 threads,
             const u64 size, const u64 seed, POINTER(double, parts)) {
  SHARED double tree[kBlock];
  LOCATE(parts);
  const enum Reduction reduction = (enum Reduction)which;
  double value = 0;
  for (u64 i = first + thread_index(first_block); i < end; i += threads)
    value = combine(reduction, value, item(reduction, i, size, seed));

  // Each level halves the live values. The barrier lets no thread read a value before its owner has written
  // it, and stands outside the `if` because every thread must reach it.
  const u32 me = thread_in_block();
  tree[me] = value;
  for (u32 live = kBlock / 2; live > 0; live /= 2) {
    block_barrier();
    if (me < live) tree[me] = combine(reduction, tree[me], tree[me + live]);
  }
  // A long reduction takes many launches, and each block carries on from the value that it left.
  GLOBAL double* part = parts + block_index(first_block);
  if (me == 0) *part = first == 0 ? tree[0] : combine(reduction, *part, tree[0]);
}
