#include "library/cuda_card.hpp"

#include <algorithm>

#include "platform/cuda/runtime.hpp"

namespace pidigits::library {

void select_card(int index) { cuda::check(cudaSetDevice(index), "selecting a card"); }

void keep_freed_memory(int index) {
  constexpr u64 kKeptBytes = 512 << 20;
  constexpr const char* kDoing = "setting up the memory pool";
  cudaMemPool_t pool = nullptr;
  u64 kept = 0;
  cuda::check(cudaDeviceGetMemPool(&pool, index), kDoing);
  cuda::check(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept), kDoing);
  kept = std::max(kept, kKeptBytes);
  cuda::check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept), kDoing);
}

}  // namespace pidigits::library
