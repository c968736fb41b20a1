#include "platform/cuda/host_memory.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "platform/error.hpp"

namespace pidigits::cuda {

HostMemory::HostMemory(const Stream& stream, u64 bytes, Use use) : stream_(stream.select()) {
  pinned_ = cudaMallocHost(&memory_, bytes) == cudaSuccess;
  if (pinned_) return;
  static_cast<void>(cudaGetLastError());  // so that the next launch is not blamed
  if (use == Use::kernels && attribute(stream.card(), cudaDevAttrPageableMemoryAccess) == 0) {
    throw PinningError(fmt::format("the system refuses to pin {} MiB for numbers that outgrow the card, "
                                   "which cannot reach other memory",
                                   bytes >> 20),
                       bytes);
  }
  memory_ = std::malloc(bytes);
  if (memory_ == nullptr) throw ResourceError("the host ran out of memory");
}

// Work may still use the memory. A lasting fault shows in the next checked call.
HostMemory::~HostMemory() {
  static_cast<void>(pinned_ ? cudaFreeHost(memory_) : cudaStreamSynchronize(stream_));
  if (!pinned_) std::free(memory_);
}

void Ring::download(const void* from, u64 bytes, const std::function<void(std::string_view)>& take) {
  std::string_view ready;
  for (u64 done = 0; done < bytes; done += kPieceBytes) {
    char* piece = static_cast<char*>(pieces_.data()) + done % (2 * kPieceBytes);
    const u64 size = std::min(kPieceBytes, bytes - done);
    check(cudaMemcpyAsync(piece, static_cast<const char*>(from) + done, size, cudaMemcpyDefault,
                          stream_.select()),
          "copying from the device");
    if (!ready.empty()) take(ready);
    stream_.synchronize();
    ready = {piece, size};
  }
  if (!ready.empty()) take(ready);
}

}  // namespace pidigits::cuda
