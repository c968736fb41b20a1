// A block of host memory straight from the system. A page takes room only once it is touched.
#pragma once

#include <memory>
#include <optional>

#include "platform/portable.hpp"

namespace pidigits {

class Pages {
 public:
  // Throws ResourceError.
  explicit Pages(u64 bytes);
  // None where the system refuses.
  static std::optional<Pages> try_map(u64 bytes);

  void* data() const { return memory_.get(); }

  // Takes the room for all pages now, each on one thread. Threads that first meet a huge page together would
  // each clear one. Call it before the pages hold anything.
  void touch(int threads) const;

 private:
  struct Unmap {
    u64 bytes;
    void operator()(void* memory) const;
  };

  Pages(void* memory, u64 bytes) : memory_(memory, Unmap{bytes}) {}

  std::unique_ptr<void, Unmap> memory_{nullptr, Unmap{0}};
};

}  // namespace pidigits
