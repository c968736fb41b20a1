// A map: one addition for every 8 bytes moved, so memory alone sets the pace.
#include "kernels/limbs/view.h"

NAMESPACE(pidigits::baselines)

// A thread takes four floats in one 16-byte access: with one each, too few bytes are in flight to keep the
// memory busy. The last thread takes what is left over.
KERNEL(kBlock)
add_to_each(const u32 first_block, POINTER(float, array), const u64 size, const float addend) {
  LOCATE(array);
  const u64 first = 4 * thread_index(first_block);
  if (first + 4 <= size) {
    GLOBAL float4* four = (GLOBAL float4*)(array + first);
    const float4 x = *four;
    const float4 sums = {x.x + addend, x.y + addend, x.z + addend, x.w + addend};
    *four = sums;
  } else {
    for (u64 i = first; i < size; ++i) array[i] += addend;
  }
}

END_NAMESPACE
