// The memory behind the device's arena. A planned job lives in one block, allocated once. Without a plan,
// each buffer is allocated by itself.
#pragma once

#include <memory>

#include "platform/gpu_queue.hpp"

namespace pidigits {

class Storage {
 public:
  virtual ~Storage() = default;

  // The address of `size` limbs that lie `offset` limbs into the arena. Throws ResourceError.
  virtual u64* map(u64 offset, u64 size) = 0;
  virtual void unmap(u64* address) noexcept = 0;
};

// `planned_bytes` is 0 without a plan.
std::unique_ptr<Storage> make_host_storage(u64 planned_bytes, int threads);
// The queue must outlive the storage.
std::unique_ptr<Storage> make_gpu_storage(gpu::Queue& queue, u64 planned_bytes);
// Addresses that tell buffers apart, and must never be followed.
std::unique_ptr<Storage> make_dry_run_storage();

}  // namespace pidigits
