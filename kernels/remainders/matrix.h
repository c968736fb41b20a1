// The arithmetic of evaluation and interpolation: a matrix, applied to one place of every block.
#pragma once

#include "kernels/limbs/view.h"
#include "kernels/ntt/field.h"

NAMESPACE(pidigits::ntt)

// A few rows' weights of one column.
CONSTANT(int, kBandRows, 4);
typedef struct ALIGNED(16) {
  u32 weights[kBandRows];
} Band;

// Each weight that a GPU's thread loads serves so many places. Their inputs must fit its shared memory.
#define MATRIX_PLACES(has_warps) ((has_warps) ? 4 : 2)

// sum + x weight, below p R again. x is below 2p.
HOST_DEVICE u64 add_weighted(Field f, u64 sum, u32 x, u32 weight) { return lower(f, sum + (u64)x * weight); }

// Of a number that is cut into coefficients of `bits` bits. It has no branch, so that a thread's reads
// overlap. A negative index wraps, and so reads as zero.
HOST_DEVICE u64 coefficient_of(Limbs x, int bits, i64 index) {
  const i64 bit = index * bits;
  const u64 low = limb_of(x, 0, bit >> 6) >> (bit & 63);
  const u64 high = limb_of(x, 0, (bit >> 6) + 1) << 1 << (63 - (bit & 63));
  return (low | high) & ~(u64)0 >> (64 - bits);
}

// Of an Evaluation or an Interpolation, for a kernel.
typedef struct {
  u64 in_pitch, out_pitch;
  int prime, rows, columns;
  int padding;  // see gpu::append
} MatrixPlan;

END_NAMESPACE
