#include "bigint/memory/arena.hpp"

#include <algorithm>

namespace pidigits {

template <class Visit>
void Arena::visit_gaps(const Visit& visit) const {
  const auto visit_between = [&](u64 start, u64 end) {
    for (end = std::min(end, capacity_); start < end;) {
      const u64 size = std::min(end - start, max_buffer_ - start % max_buffer_);
      if (visit(start, size)) return true;
      start += size;
    }
    return false;
  };
  u64 offset = 0;
  for (const auto& [start, end] : taken_) {
    if (start != offset && visit_between(offset, start)) return;
    offset = end;
  }
  visit_between(offset, capacity_);
}

std::optional<u64> Arena::take(u64 size, u64 reserve) {
  const u64 needed = std::max<u64>(size, 1);
  if (needed > max_buffer_) return std::nullopt;
  std::optional<u64> found;
  visit_gaps([&](u64 offset, u64 gap) {
    if (gap >= needed) found = offset;
    return found.has_value();
  });
  if (!found || needed + reserve > capacity_ - *found) return std::nullopt;
  const u64 end = *found + round_up(needed, kAlignment);
  taken_.emplace(*found, end);
  peak_ = std::max(peak_, end);
  return found;
}

// Each gap in turn takes what it can of the sizes that are left, which is where `take` would put them.
bool Arena::holds(std::initializer_list<u64> sizes) const {
  const u64 all = (u64{1} << sizes.size()) - 1;
  u64 placed = 0;  // a bit for each size
  const auto fill = [&](u64 /*offset*/, u64 gap) {
    u64 bit = 1;
    for (const u64 size : sizes) {
      if ((placed & bit) == 0 && size <= gap) {
        placed |= bit;
        gap -= round_up(size, kAlignment);
      }
      bit *= 2;
    }
    return placed == all;
  };
  if (!fill(0, 0) && std::max(sizes) <= max_buffer_) visit_gaps(fill);
  return placed == all;
}

u64 Arena::room() const {
  u64 largest = 0;
  visit_gaps([&](u64 /*offset*/, u64 gap) {
    largest = std::max(largest, gap);
    return largest == max_buffer_;
  });
  return largest;
}

}  // namespace pidigits
