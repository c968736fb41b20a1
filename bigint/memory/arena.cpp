#include "bigint/memory/arena.hpp"

#include <algorithm>

namespace pidigits {

std::optional<u64> Arena::take(u64 size, u64 reserve) {
  u64 offset = 0;
  const u64 needed = std::max<u64>(size, 1);
  for (const auto& [start, end] : taken_) {
    if (start - offset >= needed) break;
    offset = end;
  }
  if (needed + reserve > capacity_ - offset) return std::nullopt;
  const u64 end = offset + round_up(needed, kAlignment);
  taken_.emplace(offset, end);
  peak_ = std::max(peak_, end);
  return offset;
}

u64 Arena::room() const {
  u64 largest = 0;
  u64 offset = 0;
  for (const auto& [start, end] : taken_) {
    largest = std::max(largest, start - offset);
    offset = end;
  }
  return std::max(largest, capacity_ - offset);
}

}  // namespace pidigits
