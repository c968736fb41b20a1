// What the host asks about a whole number: its length, its residue, the tally of its digits. Each of
// `threads` threads takes every so-manyth limb, each block leaves its result, and the host combines those.
#include "kernels/limbs/residue.h"
#include "kernels/limbs/text.h"
#include "kernels/limbs/view.h"

NAMESPACE(pidigits)

// The largest of the block's values, or their sum as a residue. Each level of a tree halves the live values.
DEVICE u64 fold_block(u64 value, bool takes_largest, LOCAL u64* tree) {
  const u32 thread = thread_in_block();
  tree[thread] = value;
  block_barrier();
  NO_UNROLL
  for (u32 live = kBlock / 2; live != 0; live /= 2) {
    if (thread < live) {
      const u64 x = tree[thread], y = tree[thread + live];
      tree[thread] = takes_largest ? max(x, y) : residue_of_limb(x + y);
    }
    block_barrier();
  }
  return tree[0];
}

KERNEL(kBlock)
bit_length(const u32 first_block, LIMBS(x), const u64 threads, POINTER(u64, results)) {
  SHARED u64 tree[kBlock];
  LOCATE_LIMBS(x);
  LOCATE(results);
  u64 bits = 0;
  for (u64 i = thread_index(first_block); i < x.size; i += threads) {
    if (x.data[i] != 0) bits = 64 * i + top_bit(x.data[i]) + 1;
  }
  bits = fold_block(bits, true, tree);
  if (thread_in_block() == 0) results[block_index(first_block)] = bits;
}

// The sum of x[i] B^i, where B = 8 2^61 counts as 8.
KERNEL(kBlock)
residue(const u32 first_block, LIMBS(x), const u64 threads, POINTER(u64, results)) {
  SHARED u64 tree[kBlock];
  LOCATE_LIMBS(x);
  LOCATE(results);
  const u64 ratio = residue_power(8, threads);
  u64 weight = residue_power(8, thread_index(first_block));
  u64 sum = 0;
  for (u64 i = thread_index(first_block); i < x.size; i += threads, weight = residue_product(weight, ratio))
    sum = residue_of_limb(sum + residue_product(residue_of_limb(x.data[i]), weight));
  sum = fold_block(sum, false, tree);
  if (thread_in_block() == 0) results[block_index(first_block)] = sum;
}

// A block's result is 17 numbers: how often each digit occurs, and its part of the residue of the text's
// value.
KERNEL(kBlock)
tally(const u32 first_block, LIMBS(text), const u64 threads, POINTER(u64, results), const int base) {
  SHARED u64 tree[kBlock];
  LOCATE_LIMBS(text);
  LOCATE(results);
  const u64 ratio = residue_power(text_limb_base(base), threads);
  u64 weight = residue_power(text_limb_base(base), thread_index(first_block));
  u64 sum = 0;
  u32 counts[16] = {0};
  for (u64 i = thread_index(first_block); i < text.size;
       i += threads, weight = residue_product(weight, ratio)) {
    const TextLimb digits = read_text_limb(text.data[text.size - 1 - i], base);
    sum = residue_of_limb(sum + residue_product(digits.value, weight));
    UNROLL
    for (int digit = 0; digit < 16; ++digit) counts[digit] += count_of(digits, digit);
  }
  UNROLL
  for (int i = 0; i < 17; ++i) {
    const u64 total = fold_block(i < 16 ? counts[i % 16] : sum, false, tree);
    if (thread_in_block() == 0) results[17 * block_index(first_block) + i] = total;
    block_barrier();
  }
}

END_NAMESPACE
