#include "bigint/memory/storage.hpp"

#include <bit>
#include <cstdlib>

#include "platform/error.hpp"
#include "platform/pages.hpp"

namespace pidigits {
namespace {

class HostBlock final : public Storage {
 public:
  HostBlock(u64 bytes, int threads) : pages_(bytes) {
    if (threads > 1) pages_.touch(threads);
  }

  u64* map(u64 offset, u64 /*size*/) override { return static_cast<u64*>(pages_.data()) + offset; }
  void unmap(u64* /*address*/) noexcept override {}

 private:
  Pages pages_;
};

class HostHeap final : public Storage {
 public:
  u64* map(u64 /*offset*/, u64 size) override {
    void* memory = std::malloc(size * sizeof(u64));
    if (memory == nullptr) throw ResourceError("the host ran out of memory");
    return static_cast<u64*>(memory);
  }
  void unmap(u64* address) noexcept override { std::free(address); }
};

class GpuBlock final : public Storage {
 public:
  GpuBlock(gpu::Queue& queue, u64 bytes) : block_(gpu::allocate<u64>(queue, bytes / sizeof(u64))) {}

  u64* map(u64 offset, u64 /*size*/) override { return block_.get() + offset; }
  void unmap(u64* /*address*/) noexcept override {}

 private:
  gpu::Array<u64> block_;
};

class GpuPool final : public Storage {
 public:
  explicit GpuPool(gpu::Queue& queue) : queue_(queue) {}

  u64* map(u64 /*offset*/, u64 size) override {
    return static_cast<u64*>(queue_.allocate(size * sizeof(u64), gpu::Queue::Lifetime::brief));
  }
  void unmap(u64* address) noexcept override { queue_.release(address, gpu::Queue::Lifetime::brief); }

 private:
  gpu::Queue& queue_;
};

class NoStorage final : public Storage {
 public:
  u64* map(u64 offset, u64 /*size*/) override {
    return std::bit_cast<u64*>(kDeviceAddress + offset * sizeof(u64));
  }
  void unmap(u64* /*address*/) noexcept override {}

 private:
  static constexpr u64 kDeviceAddress = 1 << 12;
};

}  // namespace

std::unique_ptr<Storage> make_host_storage(u64 planned_bytes, int threads) {
  if (planned_bytes == 0) return std::make_unique<HostHeap>();
  return std::make_unique<HostBlock>(planned_bytes, threads);
}

std::unique_ptr<Storage> make_gpu_storage(gpu::Queue& queue, u64 planned_bytes) {
  if (planned_bytes == 0) return std::make_unique<GpuPool>(queue);
  return std::make_unique<GpuBlock>(queue, planned_bytes);
}

std::unique_ptr<Storage> make_dry_run_storage() { return std::make_unique<NoStorage>(); }

}  // namespace pidigits
