// Host memory that the card works with.
#pragma once

#include "platform/cuda/runtime.hpp"
#include "platform/gpu_queue.hpp"
#include "platform/pages.hpp"

namespace pidigits::cuda {

// Pinned memory, or where the system refuses that, ordinary memory, which is slower. Managed memory is no
// substitute: its pages would move to a card that is full.
class HostMemory {
 public:
  // Throws ResourceError, or PinningError where kernels are to use ordinary memory and this system does not
  // let them.
  HostMemory(const Stream& stream, u64 bytes, MappedMemory::Use use);
  HostMemory(const HostMemory&) = delete;
  HostMemory& operator=(const HostMemory&) = delete;
  ~HostMemory();

  void* data() const { return memory_; }
  void* data_for_host() const { return pages_.data(); }

 private:
  Pages pages_;
  void* memory_;  // as its users address it
  bool pinned_ = false;
  cudaStream_t stream_;
};

}  // namespace pidigits::cuda
