#include "platform/download_ring.hpp"

#include <algorithm>
#include <bit>

namespace pidigits::gpu {

// Several threads can share the writing of a long piece, but only a long download repays its pinning.
void DownloadRing::reserve_for(u64 bytes) {
  constexpr u64 kShortPieceBytes = 2 << 20;
  constexpr u64 kLongPieceBytes = 32 << 20;
  const u64 wanted = std::clamp(std::bit_floor(bytes / 4), kShortPieceBytes, kLongPieceBytes);
  if (pieces_.owner && piece_bytes_ >= wanted) return;
  pieces_ = {};
  pieces_ = queue_.map_host_memory(2 * wanted, MappedMemory::Use::downloads);
  piece_bytes_ = wanted;
}

void DownloadRing::download(const void* from, u64 bytes, const std::function<void(std::string_view)>& take) {
  reserve_for(bytes);
  std::string_view ready;
  for (u64 done = 0; done < bytes; done += piece_bytes_) {
    char* piece = reinterpret_cast<char*>(pieces_.for_host()) + done % (2 * piece_bytes_);
    const u64 size = std::min(piece_bytes_, bytes - done);
    queue_.start_download(piece, static_cast<const char*>(from) + done, size);
    if (!ready.empty()) take(ready);
    queue_.synchronize();
    ready = {piece, size};
  }
  if (!ready.empty()) take(ready);
}

}  // namespace pidigits::gpu
