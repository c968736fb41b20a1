// The head of Bellard's series on a GPU. It reads no memory: the arithmetic units alone set its pace.
#include "kernels/bbp/montgomery.h"
#include "kernels/limbs/view.h"

NAMESPACE(pidigits::bbp)

// A block sums one slice of one window. Neighbouring threads take neighbouring terms, whose exponents are
// nearly always equally long, so a warp stays in step.
typedef struct {
  u64 skipped;
  u64 first, end, gap;  // the thread's terms
} Slice;

DEVICE Slice own_slice(HeadPlan plan, u32 block) {
  const u64 skipped = plan.first_skipped + block / (u32)plan.slices * plan.stride;
  return (Slice){skipped, plan.begin + block % (u32)plan.slices * kBlock + thread_in_block(),
                 min(plan.end, head_terms(skipped)), plan.slices * kBlock};
}

// Adds up the threads' sums as a tree: at each level, the upper half hands its sums to the lower. `handed`
// has room for those of half a block, and `out` for kWideLimbs.
DEVICE void store_block_sum(u64* sum, int limbs, LOCAL u64* handed, GLOBAL u64* out) {
  const u32 thread = thread_in_block();
  for (u32 live = kBlock / 2; live != 0; live /= 2) {
    if (thread >= live && thread < 2 * live) {
      UNROLL
      for (int i = 0; i < limbs; ++i) handed[i * kBlock / 2 + thread - live] = sum[i];
    }
    block_barrier();
    if (thread < live) {
      u64 other[kWideLimbs];
      UNROLL
      for (int i = 0; i < limbs; ++i) other[i] = handed[i * kBlock / 2 + thread];
      add_fraction(sum, other, limbs, false);
    }
    block_barrier();
  }
  if (thread != 0) return;
  UNROLL
  for (int i = 0; i < kWideLimbs; ++i) out[i] = i < limbs ? sum[i % limbs] : 0;
}

TEMPLATE((int kLimbs, int kBits))
KERNEL(kBlock)
bbp(const u32 first_block, const HeadPlan plan, POINTER(u64, sums)) {
  SHARED u64 handed[kLimbs * kBlock / 2];
  LOCATE(sums);
  const Slice slice = own_slice(plan, block_index(first_block));
  u64 sum[kLimbs] = {0};
  for (u64 k = slice.first; k < slice.end; k += slice.gap)
    add_term_in_words(kBits, sum, kLimbs, slice.skipped, k);
  store_block_sum(sum, kLimbs, handed, sums + block_index(first_block) * kWideLimbs);
}

END_NAMESPACE
