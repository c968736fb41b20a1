// Checked kernel launches, and a thread's place in a one-dimensional grid.
#pragma once

#include "platform/cuda/run_kernel.hpp"

namespace pidigits::cuda {

inline constexpr unsigned kWarp = 32;
inline constexpr unsigned kAllLanes = 0xffffffff;
inline constexpr unsigned kBlock = 256;

struct Grid {
  u64 blocks;
  dim3 block = kBlock;
  std::size_t shared_bytes = 0;
};

// A grid of at least so many threads.
inline Grid threads(u64 count) { return {ceil_div(count, kBlock)}; }

// `name` is the kernel's row in a profile.
template <class... Parameters, class... Arguments>
void launch(const Stream& stream, const char* name, void (*kernel)(Parameters...), const Grid& grid,
            const Arguments&... arguments) {
  if (grid.blocks == 0) return;
  if (grid.blocks > INT32_MAX) check(cudaErrorInvalidConfiguration, "launching a kernel");
  run_kernel(stream, name, [&](cudaStream_t handle) {
    kernel<<<static_cast<unsigned>(grid.blocks), grid.block, grid.shared_bytes, handle>>>(arguments...);
    check(cudaGetLastError(), "launching a kernel");
  });
}

// Calls action.operator()<value>(), so that a value known at run time can choose among a template's kernels.
template <int kFirst, int kLast, class Action>
void with_constant(int value, const Action& action) {
  if (value == kFirst) return action.template operator()<kFirst>();
  if constexpr (kFirst < kLast) {
    with_constant<kFirst + 1, kLast>(value, action);
  } else {
    check(cudaErrorInvalidValue, "choosing a kernel");
  }
}

// The block's Grid::shared_bytes.
template <class T>
__device__ T* shared_memory() {
  extern __shared__ u128 dynamic_shared_memory[];
  return reinterpret_cast<T*>(dynamic_shared_memory);
}

// Starts to bring a line of global memory into the L2 cache.
__device__ inline void prefetch(const void* address) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

__device__ inline u64 thread_index() { return u64{blockIdx.x} * blockDim.x + threadIdx.x; }
__device__ inline u64 thread_total() { return u64{gridDim.x} * blockDim.x; }

}  // namespace pidigits::cuda
