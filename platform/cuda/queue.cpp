#include "platform/cuda/queue.hpp"

#include <fmt/format.h>

#include <optional>
#include <stdexcept>

#include "platform/cuda/host_memory.hpp"
#include "platform/cuda/run_kernel.hpp"
#include "platform/device.hpp"

namespace pidigits::cuda {
namespace {

cudaFuncAttributes load(const KernelTable::Entry& kernel) {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, kernel.function), "loading a kernel");
  return attributes;
}

class CudaQueue final : public gpu::Queue {
 public:
  CudaQueue(int card, const KernelTable& kernels)
      : Queue(slowness_of_multiprocessors(attribute(card, cudaDevAttrMultiProcessorCount))),
        stream_(card),
        kernels_(kernels) {}

  const Stream& stream() const { return stream_; }
  bool has_warps() const override { return true; }

  void* allocate(u64 bytes, Lifetime lifetime) override {
    if (lifetime == Lifetime::brief && !has_pool_) has_pool_ = set_up_pool();
    if (!is_pooled(lifetime)) return stream_.allocate<std::byte>(bytes).release();
    void* memory = nullptr;
    check(cudaMallocAsync(&memory, bytes, stream_.select()), "allocating device memory");
    return memory;
  }

  // This fails after CUDA has shut down, or with a lasting fault that the next checked call reports. cudaFree
  // does not promise to wait for queued kernels.
  void release(void* address, Lifetime lifetime) noexcept override {
    if (cudaSetDevice(stream_.card()) != cudaSuccess) return;
    if (is_pooled(lifetime)) return static_cast<void>(cudaFreeAsync(address, handle_));
    static_cast<void>(cudaStreamSynchronize(handle_));
    Release()(address);
  }

  void copy(void* to, const void* from, u64 bytes) override {
    run_kernel(stream_, "copy", [&](cudaStream_t handle) {
      check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, handle), "copying a number");
    });
  }

  void start_download(void* to, const void* from, u64 bytes) override {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_.select()), "copying from the device");
  }

  // Where the card can read the source directly, the copy may not even have begun when the call returns.
  void upload(void* to, const void* from, u64 bytes) override {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_.select()), "copying to the device");
    synchronize();
  }

  void synchronize() override { check(cudaStreamSynchronize(stream_.select()), "running kernels"); }

  // Events travel down the stream with the work, and the card stamps each as it passes.
  double timed(const std::function<void()>& enqueue) override {
    const Event start(stream_);
    enqueue();
    return Event(stream_).seconds_since(start);
  }

  // The first kernel starts only when all before it have ended, so the others need not ask for that.
  void overlap(std::size_t count, const std::function<void(std::size_t)>& launch) override {
    if (count > 1) next_start_ = Start::after_all;
    try {
      Queue::overlap(count, launch);
    } catch (...) {
      next_start_ = Start::early;
      throw;
    }
    next_start_ = Start::early;
  }

 private:
  // Of a kernel, against the one before it.
  enum class Start { early, after_all, overlapping };

  MappedMemory allocate_on_host(u64 bytes, MappedMemory::Use use) override {
    const auto memory = std::make_shared<HostMemory>(stream_, bytes, use);
    return {[start = static_cast<std::byte*>(memory->data_for_host())] { return start; },
            static_cast<std::byte*>(memory->data()), memory};
  }

  void launch_blocks(const gpu::Kernel& kernel, u32 first_block, const gpu::Grid& grid,
                     std::span<const gpu::Argument> arguments) override {
    using Kind = gpu::Argument::Kind;
    const KernelTable::Entry& entry = kernels_.at(kernel);
    const Start start = next_start_;
    if (start == Start::after_all) next_start_ = Start::overlapping;
    const bool is_early = start != Start::after_all && kernels_wait(entry);
    if (is_early && start == Start::overlapping) first_block += gpu::kNeedNotWait;
    std::vector<void*> values;
    std::vector<std::size_t> sizes;
    values.reserve(1 + arguments.size());
    sizes.reserve(1 + arguments.size());
    values.push_back(&first_block);
    sizes.push_back(sizeof first_block);
    std::size_t shared_bytes = 0;
    for (const gpu::Argument& argument : arguments) {
      const bool is_pointer = argument.kind == Kind::address || argument.kind == Kind::shared_memory;
      values.push_back(const_cast<void*>(is_pointer ? &argument.data : argument.data));
      sizes.push_back(is_pointer ? sizeof(void*) : argument.bytes);
      if (argument.kind == Kind::shared_memory) shared_bytes = argument.bytes;
    }
    if (sizes != entry.parameter_bytes)
      throw std::logic_error(fmt::format("the kernel {} has other parameters", kernel.name));
    cudaLaunchAttribute early_start{cudaLaunchAttributeProgrammaticStreamSerialization, {}, {}};
    early_start.val.programmaticStreamSerializationAllowed = 1;
    run_kernel(stream_, kernel.name, [&](cudaStream_t handle) {
      const cudaLaunchConfig_t launch{static_cast<u32>(grid.blocks),
                                      grid.block_size,
                                      shared_bytes,
                                      handle,
                                      &early_start,
                                      is_early ? 1U : 0U};
      check(cudaLaunchKernelExC(&launch, entry.function, values.data()), "launching a kernel");
    });
  }

  // Whether they were compiled to wait for the one before: see block_index, in kernels/runtime/cuda.cuh.
  bool kernels_wait(const KernelTable::Entry& any_kernel) {
    if (!kernels_wait_) {
      stream_.select();
      kernels_wait_ = load(any_kernel).ptxVersion >= 90;
    }
    return *kernels_wait_;
  }

  bool is_pooled(Lifetime lifetime) const { return lifetime == Lifetime::brief && has_pool_.value_or(false); }

  // By default the driver's pool gives freed memory back at every wait, and mapping it anew costs more than
  // most products do.
  bool set_up_pool() const {
    constexpr u64 kKeptBytes = 512 << 20;
    constexpr const char* kDoing = "setting up the memory pool";
    if (!has_memory_pools(stream_.card())) return false;
    cudaMemPool_t pool = nullptr;
    u64 kept = 0;
    check(cudaDeviceGetMemPool(&pool, stream_.card()), kDoing);
    check(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept), kDoing);
    kept = std::max(kept, kKeptBytes);
    check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept), kDoing);
    return true;
  }

  Stream stream_;
  cudaStream_t handle_ = stream_.select();
  const KernelTable& kernels_;
  std::optional<bool> has_pool_;  // known from the first brief allocation on
  std::optional<bool> kernels_wait_;
  Start next_start_ = Start::early;
};

}  // namespace

std::unique_ptr<gpu::Queue> make_queue(int card, const KernelTable& kernels) {
  return std::make_unique<CudaQueue>(card, kernels);
}

void load_kernel(int card, const KernelTable::Entry& kernel) {
  check(cudaSetDevice(card), "choosing a card");
  load(kernel);
}

const Stream& stream_of(const gpu::Queue& cuda_queue) {
  return dynamic_cast<const CudaQueue&>(cuda_queue).stream();
}

}  // namespace pidigits::cuda
