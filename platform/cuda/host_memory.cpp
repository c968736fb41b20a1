#include "platform/cuda/host_memory.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "platform/error.hpp"
#include "platform/threads.hpp"

namespace pidigits::cuda {

// cudaMallocHost takes ten times as long, since it clears small pages on one thread.
HostMemory::HostMemory(const Stream& stream, u64 bytes, Use use)
    : pages_(bytes), memory_(pages_.data()), stream_(stream.select()) {
  pages_.touch(use == Use::kernels ? thread_count(0) : 1);
  pinned_ = cudaHostRegister(pages_.data(), bytes, cudaHostRegisterMapped) == cudaSuccess;
  if (!pinned_) static_cast<void>(cudaGetLastError());  // so that the next launch is not blamed
  if (use == Use::copies) return;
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

// Several threads can share the writing of a long piece, but only a long download repays its pinning.
void Ring::reserve_for(u64 bytes) {
  constexpr u64 kShortPieceBytes = 2 << 20;
  constexpr u64 kLongPieceBytes = 32 << 20;
  const u64 wanted = std::clamp(std::bit_floor(bytes / 4), kShortPieceBytes, kLongPieceBytes);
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
