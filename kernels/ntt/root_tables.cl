// The tables of roots, filled once for each job: a thread for each entry of each prime.
#include "kernels/limbs/view.h"
#include "kernels/ntt/roots.h"

NAMESPACE(pidigits::ntt)

KERNEL(kBlock)
fill_roots(const u32 first_block, POINTER(RootTables, tables)) {
  LOCATE(tables);
  const u32 thread = (u32)thread_index(first_block);
  fill_root_entry(tables, kForward, thread / kLowRoots, thread % kLowRoots);
  fill_root_entry(tables, kInverse, thread / kLowRoots, thread % kLowRoots);
}

END_NAMESPACE
