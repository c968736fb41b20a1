// The kernels' side of limbs.hpp: reading a batch of numbers, and taking one as a parameter.
#pragma once

#include "kernels/runtime/dialect.h"

#ifdef __OPENCL_C_VERSION__
typedef struct {
  GLOBAL u64* data;
  u64 size, count;
  i64 stride;
} Limbs;
#else
#include "kernels/limbs/limbs.hpp"
#endif

NAMESPACE(pidigits)

CONSTANT(u32, kBlock, 256);  // the threads of a usual block

// A Limbs but for its pointer.
typedef struct {
  u64 size, count;
  i64 stride;
} Batch;

#define LIMBS(name) POINTER(u64, name##_data), const Batch name##_batch
#define LOCATE_LIMBS(name) \
  LOCATE(name##_data);     \
  const Limbs name = {name##_data, name##_batch.size, name##_batch.count, name##_batch.stride}

HOST_DEVICE GLOBAL u64* item_of(Limbs x, u64 item) { return x.data + (i64)item * x.stride; }
HOST_DEVICE u64 limb_of(Limbs x, u64 item, u64 place) { return place < x.size ? item_of(x, item)[place] : 0; }

// Zero outside [first, first + count). One comparison decides that, so a lane's reads need no branch.
HOST_DEVICE u64 limb_within(GLOBAL const u64* limbs, int i, int first, int count) {
  return (u32)(i - first) < (u32)count ? limbs[i] : 0;
}

// A limb of floor(x 2^shift).
HOST_DEVICE u64 shifted_limb(Limbs x, i64 shift, u64 item, u64 place) {
  const i64 bit = (i64)place * 64 - shift;
  const u64 source = (u64)(bit >> 6);  // a negative place wraps, and so reads as zero
  const int offset = (int)(bit & 63);
  const u64 low = limb_of(x, item, source);
  return offset == 0 ? low : low >> offset | limb_of(x, item, source + 1) << (64 - offset);
}

// x y + a + b, which always fits.
HOST_DEVICE u128 multiply_add(u64 x, u64 y, u64 a, u64 b) {
  return plus_limb(plus_limb(wide_product(x, y), a), b);
}

END_NAMESPACE
