// What only NVIDIA's cards have, under CUDA and OpenCL alike: warps of 32 threads, the lanes, that read each
// other's registers. It is written in PTX, their assembly language. Each caller has a plain version too.
#pragma once

#include "kernels/runtime/dialect.h"

NAMESPACE(pidigits)

CONSTANT(u32, kWarp, 32);

DEVICE u32 own_lane() { return thread_in_block() % kWarp; }

// Of the block. Taken from one lane, the compiler knows it to be the same in all, and so that no branch on it
// parts the warp.
DEVICE u32 own_warp() {
  u32 warp = thread_in_block() / kWarp;
#if HAS_WARPS
  __asm__("shfl.sync.idx.b32 %0, %0, 0, 31, 0xffffffff;" : "+r"(warp));
#endif
  return warp;
}

// Hides how an address came about, which the compiler would otherwise work out again at each use.
#if HAS_WARPS
#define COMPUTE_ONCE(address)  \
  __asm__("" : "+l"(address)); \
  ASSUME(__isGlobal(address))
#else
#define COMPUTE_ONCE(address)
#endif

// Starts to bring a line of global memory into the L2 cache.
DEVICE void prefetch_line(GLOBAL const u32* address) {
#if HAS_WARPS
  __asm__ volatile("prefetch.global.L2 [%0];" : : "l"(address));
#endif
}

#if HAS_WARPS

// All lanes of a warp call these together.

DEVICE void warp_barrier() { __asm__ volatile("bar.warp.sync 0xffffffff;" : : : "memory"); }

// Lane 0 gets that of the last lane.
DEVICE u32 from_lane_below(u32 x) {
  __asm__ volatile("shfl.sync.idx.b32 %0, %0, %1, 31, 0xffffffff;" : "+r"(x) : "r"(thread_in_block() - 1));
  return x;
}

// A bit for each lane in which the condition holds.
DEVICE u32 lanes_where(bool condition) {
  u32 lanes = condition;
  __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %0, 0; vote.sync.ballot.b32 %0, p, 0xffffffff; }"
                   : "+r"(lanes));
  return lanes;
}

#endif

END_NAMESPACE
