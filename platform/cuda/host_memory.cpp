#include "platform/cuda/host_memory.hpp"

#include <fmt/format.h>

#include "platform/error.hpp"
#include "platform/threads.hpp"

namespace pidigits::cuda {

// cudaMallocHost takes ten times as long, since it clears small pages on one thread.
HostMemory::HostMemory(const Stream& stream, u64 bytes, MappedMemory::Use use)
    : pages_(bytes), memory_(pages_.data()), stream_(stream.select()) {
  const bool for_kernels = use != MappedMemory::Use::downloads;
  pages_.touch(for_kernels ? thread_count(0) : 1);
  pinned_ = cudaHostRegister(pages_.data(), bytes, cudaHostRegisterMapped) == cudaSuccess;
  if (!pinned_) static_cast<void>(cudaGetLastError());  // so that the next launch is not blamed
  if (!for_kernels) return;
  if (pinned_) {
    check(cudaHostGetDevicePointer(&memory_, pages_.data(), 0), "mapping the host's memory");
  } else if (attribute(stream.card(), cudaDevAttrPageableMemoryAccess) == 0) {
    throw PinningError(fmt::format("the system refuses to pin {} MiB for numbers that outgrow the card, "
                                   "which cannot reach other memory",
                                   bytes >> 20),
                       bytes);
  }
}

// Work may still use the memory. A lasting fault shows in the next checked call.
HostMemory::~HostMemory() {
  static_cast<void>(cudaStreamSynchronize(stream_));
  if (pinned_) static_cast<void>(cudaHostUnregister(pages_.data()));
}

}  // namespace pidigits::cuda
