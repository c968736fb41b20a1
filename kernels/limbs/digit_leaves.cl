// The bottom of the radix conversion's tree: a thread for each leaf, in registers.
#include "kernels/limbs/text.h"
#include "kernels/limbs/view.h"

NAMESPACE(pidigits)

// Fills each item of `text` with the leading digits of the fraction x / B^x.size: each multiplication by
// base^8 pushes eight of them out at the top.
TEMPLATE((int kBase))
KERNEL_WITHIN(kBlock, 128)
write_digits(const u32 first_block, LIMBS(text), LIMBS(x)) {
  LOCATE_LIMBS(text);
  LOCATE_LIMBS(x);
  const u64 leaf = thread_index(first_block);
  if (leaf >= text.count) return;
  u32 fraction[2 * kMaxLeafLimbs];  // in words, each of which takes one multiplication
  UNROLL
  for (int i = 0; i < kMaxLeafLimbs; ++i) {
    const u64 limb = limb_of(x, leaf, x.size + i - kMaxLeafLimbs);
    fraction[2 * i] = (u32)limb;
    fraction[2 * i + 1] = (u32)(limb >> 32);
  }
  for (u64 place = 0; place < text.size; ++place) {
    u64 carry = 0;
    UNROLL
    for (int i = 0; i < 2 * kMaxLeafLimbs; ++i, carry >>= 32) {
      carry += fraction[i] * text_limb_base(kBase);
      fraction[i] = (u32)carry;
    }
    item_of(text, leaf)[place] = text_of_limb(kBase, (u32)carry);
  }
}

END_NAMESPACE
