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

// Several threads can share the writing of a long piece. Pinning two takes 9 ms, which only a long download
// repays.
void Ring::reserve_for(u64 bytes) {
  constexpr u64 kShortPieceBytes = 2 << 20;
  constexpr u64 kLongPieceBytes = 8 << 20;
  const u64 wanted = bytes >= 8 * kLongPieceBytes ? kLongPieceBytes : kShortPieceBytes;
  if (pieces_ && piece_bytes_ >= wanted) return;
  pieces_.emplace(stream_, 2 * wanted, HostMemory::Use::copies);
  piece_bytes_ = wanted;
}

void Ring::download(const void* from, u64 bytes, const std::function<void(std::string_view)>& take) {
  reserve_for(bytes);
  std::string_view ready;
  for (u64 done = 0; done < bytes; done += piece_bytes_) {
    char* piece = static_cast<char*>(pieces_->data()) + done % (2 * piece_bytes_);
    const u64 size = std::min(piece_bytes_, bytes - done);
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
