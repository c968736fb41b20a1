// The bottom of the radix conversion's tree: a thread for each leaf, in registers.
#include "kernels/limbs/text.h"
#include "kernels/limbs/view.h"

NAMESPACE(pidigits)

// Fills each item of `text` with the leading digits of the fraction x / B^x.size: each multiplication by
// base^8 pushes eight of them out at the top.
KERNEL_WITHIN(kBlock, 128)
write_digits(const u32 first_block, LIMBS(text), LIMBS(x), const int base) {
  LOCATE_LIMBS(text);
  LOCATE_LIMBS(x);
  const u64 leaf = thread_index(first_block);
  if (leaf >= text.count) return;
  u64 fraction[kMaxLeafLimbs];
  UNROLL
  for (int i = 0; i < kMaxLeafLimbs; ++i) fraction[i] = limb_of(x, leaf, x.size + i - kMaxLeafLimbs);
  for (u64 place = 0; place < text.size; ++place) {
    u64 carry = 0;
    UNROLL
    for (int i = 0; i < kMaxLeafLimbs; ++i) {
      const u128 sum = plus_limb(wide_product(fraction[i], text_limb_base(base)), carry);
      fraction[i] = low_half(sum);
      carry = high_half(sum);
    }
    item_of(text, leaf)[place] = base == 10 ? text_of_limb(10, (u32)carry) : text_of_limb(16, (u32)carry);
  }
}

END_NAMESPACE
