#include <algorithm>

#include "bigint/memory/storage.hpp"
#include "platform/cuda/runtime.hpp"

namespace pidigits {
namespace {

class CardBlock final : public Storage {
 public:
  CardBlock(const cuda::Stream& stream, u64 bytes) : block_(stream.allocate<u64>(bytes / sizeof(u64))) {}

  u64* map(u64 offset, u64 /*size*/) override { return block_.get() + offset; }
  void unmap(u64* /*address*/) noexcept override {}

 private:
  cuda::DeviceArray<u64> block_;
};

// Buffers come from the driver's pool, in the stream's order.
class CardPool final : public Storage {
 public:
  // By default the pool gives freed memory back at every wait, and mapping it anew costs more than most
  // products do.
  explicit CardPool(const cuda::Stream& stream) : stream_(stream), handle_(stream.select()) {
    constexpr u64 kKeptBytes = 512 << 20;
    constexpr const char* kDoing = "setting up the memory pool";
    cudaMemPool_t pool = nullptr;
    u64 kept = 0;
    cuda::check(cudaDeviceGetMemPool(&pool, stream.card()), kDoing);
    cuda::check(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept), kDoing);
    kept = std::max(kept, kKeptBytes);
    cuda::check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept), kDoing);
  }

  u64* map(u64 /*offset*/, u64 size) override {
    void* memory = nullptr;
    cuda::check(cudaMallocAsync(&memory, size * sizeof(u64), stream_.select()), "allocating device memory");
    return static_cast<u64*>(memory);
  }

  // This fails after CUDA has shut down, or with a lasting fault that the next checked call reports.
  void unmap(u64* address) noexcept override {
    if (cudaSetDevice(stream_.card()) == cudaSuccess) static_cast<void>(cudaFreeAsync(address, handle_));
  }

 private:
  const cuda::Stream& stream_;
  cudaStream_t handle_;
};

// For a card without pools. Each buffer is an allocation of its own.
class CardHeap final : public Storage {
 public:
  explicit CardHeap(const cuda::Stream& stream) : stream_(stream), handle_(stream.select()) {}

  u64* map(u64 /*offset*/, u64 size) override { return stream_.allocate<u64>(size).release(); }

  // Queued kernels may still use the buffer, and cudaFree does not promise to wait for them.
  void unmap(u64* address) noexcept override {
    if (cudaSetDevice(stream_.card()) == cudaSuccess && cudaStreamSynchronize(handle_) == cudaSuccess)
      cuda::Release()(address);
  }

 private:
  const cuda::Stream& stream_;
  cudaStream_t handle_;
};

}  // namespace

std::unique_ptr<Storage> make_cuda_storage(const cuda::Stream& stream, u64 planned_bytes) {
  if (planned_bytes != 0) return std::make_unique<CardBlock>(stream, planned_bytes);
  if (cuda::has_memory_pools(stream.card())) return std::make_unique<CardPool>(stream);
  return std::make_unique<CardHeap>(stream);
}

}  // namespace pidigits
