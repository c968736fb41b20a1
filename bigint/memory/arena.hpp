// Lays buffers out in one block of memory, each at the lowest offset with room for it. The layout depends on
// the order of the requests alone, so a dry run finds the exact peak of the real run. Units are limbs.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <map>
#include <optional>

#include "platform/portable.hpp"

namespace pidigits {

class Arena {
 public:
  static constexpr u64 kAlignment = 32;

  // No buffer crosses a multiple of `max_buffer`, since OpenCL may back a block with several allocations.
  explicit Arena(u64 capacity, u64 max_buffer = UINT64_MAX)
      : capacity_(capacity / kAlignment * kAlignment), max_buffer_(max_buffer) {}

  // The offset of a new buffer, if there is room for one that leaves the last `reserve` limbs alone.
  std::optional<u64> take(u64 size, u64 reserve = 0);
  void give_back(u64 offset) { taken_.erase(offset); }

  // Room that goes to buffers outside the layout, and comes back from them.
  void shrink(u64 size) { capacity_ -= round_up(size, kAlignment); }
  void grow(u64 size) { capacity_ += round_up(size, kAlignment); }

  // Does nothing while a buffer lies in the layout.
  void resize(u64 capacity) {
    if (taken_.empty()) capacity_ = capacity / kAlignment * kAlignment;
  }

  // Whether buffers of these sizes could be taken, in this order. One of size 0 is left out.
  bool holds(std::initializer_list<u64> sizes) const;
  // The largest request that would succeed.
  u64 room() const;
  // The end of the highest buffer so far.
  u64 peak() const { return peak_; }
  const std::map<u64, u64>& taken() const { return taken_; }

 private:
  // Calls visit(offset, size) for each stretch that a buffer could take, from the lowest up, until it returns
  // true.
  template <class Visit>
  void visit_gaps(const Visit& visit) const;

  u64 capacity_;
  u64 max_buffer_;
  u64 peak_ = 0;
  std::map<u64, u64> taken_;  // from each buffer's offset to its end
};

}  // namespace pidigits
