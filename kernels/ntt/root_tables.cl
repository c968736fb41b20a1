// The tables of roots, filled once for each job: a thread for each entry of each prime and direction.
#include "kernels/limbs/view.h"
#include "kernels/ntt/roots.h"

NAMESPACE(pidigits::ntt)

KERNEL(kBlock)
fill_roots(const u32 first_block, POINTER(RootTables, tables)) {
  LOCATE(tables);
  const u32 thread = (u32)thread_index(first_block);
  UNROLL
  for (int prime = 0; prime < kPrimes; ++prime) {  // a division by a constant is several times as fast
    if ((u32)prime == thread / kLowRoots % kPrimes)
      fill_root_entry(tables, thread < kPrimes * kLowRoots ? kForward : kInverse, prime, thread % kLowRoots);
  }
}

END_NAMESPACE
