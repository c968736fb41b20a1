// Streams a GPU's memory to the host through two small buffers: one is filled while the other is used.
// Pinning, or even touching, a gigabyte of host memory would cost more than the copy.
#pragma once

#include <string_view>

#include "platform/gpu_queue.hpp"

namespace pidigits::gpu {

class DownloadRing {
 public:
  explicit DownloadRing(Queue& queue) : queue_(queue) {}

  void download(const void* from, u64 bytes, const std::function<void(std::string_view)>& take);

 private:
  void reserve_for(u64 bytes);

  Queue& queue_;
  u64 piece_bytes_ = 0;
  MappedMemory pieces_{};
};

}  // namespace pidigits::gpu
