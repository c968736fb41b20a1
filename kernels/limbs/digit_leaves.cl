// The bottom of the radix conversion's tree: a thread for each leaf, in registers.
#include "kernels/limbs/text.h"
#include "kernels/limbs/view.h"

NAMESPACE(pidigits)

// Threads that each wrote to their own leaf would fill the memory's lines one limb at a time. So a block
// gathers so many limbs of each leaf, and writes them together.
CONSTANT(u32, kGatheredLimbs, 8);

// Fills each item of `text` with the leading digits of the fraction x / B^x.size: each multiplication by
// base^8 pushes eight of them out at the top.
TEMPLATE((int kBase))
KERNEL_WITHIN(kBlock, 128)
write_digits(const u32 first_block, LIMBS(text), LIMBS(x)) {
  SHARED u64 gathered[kBlock][kGatheredLimbs + 1];  // an odd pitch meets all banks
  LOCATE_LIMBS(text);
  LOCATE_LIMBS(x);
  const u32 thread = thread_in_block();
  const u64 first_leaf = (u64)block_index(first_block) * kBlock,
            leaf = min(first_leaf + thread, text.count - 1);
  u32 fraction[2 * kMaxLeafLimbs];  // in words, each of which takes one multiplication
  UNROLL
  for (int i = 0; i < kMaxLeafLimbs; ++i) {
    const u64 limb = limb_of(x, leaf, x.size + i - kMaxLeafLimbs);
    fraction[2 * i] = (u32)limb;
    fraction[2 * i + 1] = (u32)(limb >> 32);
  }
  for (u32 first = 0; first < text.size; first += kGatheredLimbs) {
    const u32 count = min((u32)text.size - first, (u32)kGatheredLimbs);
    for (u32 place = 0; place < count; ++place) {
      u64 carry = 0;
      UNROLL
      for (int i = 0; i < 2 * kMaxLeafLimbs; ++i, carry >>= 32) {
        carry += fraction[i] * text_limb_base(kBase);
        fraction[i] = (u32)carry;
      }
      gathered[thread][place] = text_of_limb(kBase, (u32)carry);
    }
    block_barrier();
    const u32 place = thread % kGatheredLimbs;
    for (u32 row = thread / kGatheredLimbs; row < kBlock; row += kBlock / kGatheredLimbs) {
      if (place < count && first_leaf + row < text.count)
        item_of(text, first_leaf + row)[first + place] = gathered[row][place];
    }
    block_barrier();
  }
}

END_NAMESPACE
