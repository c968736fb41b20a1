// The baselines' arithmetic. Every device runs these very lines.
#pragma once

#include "kernels/runtime/dialect.h"

#ifdef __OPENCL_C_VERSION__
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#else
#include <cmath>
#endif

NAMESPACE(pidigits::baselines)

// Each of these combines many items into one number.
enum Reduction { kSine, kArctan, kWallis, kMonteCarlo };

// Four random words.
struct Draw {
  u32 x, y, z, w;
};

// Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011). Draw i is a function of i and the seed alone, so
// threads share no state, and the result does not depend on how the work is split.
HOST_DEVICE struct Draw philox(u64 seed, u64 i) {
  struct Draw draw = {(u32)i, (u32)(i >> 32), 0, 0};
  for (u32 turn = 0; turn < 10; ++turn) {
    const u64 first = (u64)0xD2511F53U * draw.x;
    const u64 second = (u64)0xCD9E8D57U * draw.z;
    draw.x = (u32)(second >> 32) ^ draw.y ^ ((u32)seed + turn * 0x9E3779B9U);
    draw.y = (u32)second;
    draw.z = (u32)(first >> 32) ^ draw.w ^ ((u32)(seed >> 32) + turn * 0xBB67AE85U);
    draw.w = (u32)first;
  }
  return draw;
}

// 1 where (x, y) / 2^32 lies in the unit circle, so that x^2 + y^2 does not wrap. Odd coordinates are the
// centres of a grid's cells, which favours neither side.
HOST_DEVICE int in_circle(u32 x, u32 y) {
  const u64 x_squared = (u64)(x | 1) * (x | 1);
  return x_squared + (u64)(y | 1) * (y | 1) >= x_squared ? 1 : 0;
}

// A draw makes points 2i and 2i + 1.
HOST_DEVICE double hits(struct Draw draw, u64 i, u64 points) {
  return in_circle(draw.x, draw.y) + (2 * i + 1 < points ? in_circle(draw.z, draw.w) : 0);
}

HOST_DEVICE u64 item_count(enum Reduction reduction, u64 size) {
  return reduction == kMonteCarlo ? (size + 1) / 2 : size;
}

// A strip's height at its middle, a factor's excess over 1, or the hits of a pair of points.
HOST_DEVICE double item(enum Reduction reduction, u64 i, u64 size, u64 seed) {
  const double middle = ((double)i + 0.5) * (1 / (double)size);
  const double k = (double)(i + 1);
  if (reduction == kSine) return sin(M_PI * middle);
  if (reduction == kArctan) return 4 / (1 + middle * middle);
  if (reduction == kWallis) return 1 / (4 * k * k - 1);
  return hits(philox(seed, i), i, size);
}

// Associative, with 0 as its identity. Wallis's factors round to 1 from k = 5e7 on, so the product is kept as
// its excess over 1: (1 + a)(1 + b) = 1 + (a + b + ab).
HOST_DEVICE double combine(enum Reduction reduction, double a, double b) {
  return reduction == kWallis ? a + (b + a * b) : a + b;
}

// Jacobi's step. The order of the sums is fixed, so all devices agree to the bit.
HOST_DEVICE double mean_of(double north, double south, double west, double east) {
  return 0.25 * ((north + south) + (west + east));
}

// The cells of a GPU's block. A warp reads one stretch of a row.
CONSTANT(u32, kTileRows, 8);
CONSTANT(u32, kTileColumns, 32);

END_NAMESPACE
