#include "bigint/memory/arena.hpp"

#include "engine/plan.hpp"
#include "support/numbers.hpp"

namespace pidigits::test {

TEST_CASE("No buffer of an arena overlaps another, or crosses from one allocation into the next") {
  constexpr u64 kCapacity = 10'240, kMaxBuffer = 2'048;
  Numbers numbers(61);
  Arena arena(kCapacity, kMaxBuffer);
  std::map<u64, u64> sizes;  // by offset
  for (int trial = 0; trial < 2000; ++trial) {
    const u64 size = numbers.size(kMaxBuffer + 100);
    const bool fits = size <= arena.room();
    REQUIRE(arena.holds({size}) == fits);
    const std::optional<u64> offset = arena.take(size);
    REQUIRE(offset.has_value() == fits);
    if (offset) {
      REQUIRE(*offset + size <= kCapacity);
      REQUIRE(*offset / kMaxBuffer == (*offset + size - 1) / kMaxBuffer);
      REQUIRE(std::ranges::none_of(sizes, [&](const auto& other) {
        return other.first < *offset + size && *offset < other.first + other.second;
      }));
      sizes[*offset] = size;
    }
    if (!sizes.empty() && (!offset || trial % 3 == 0))
      arena.give_back(sizes.extract(std::next(sizes.begin(), numbers.between(0, sizes.size() - 1))).key());
  }
  CHECK(arena.peak() > kCapacity - kMaxBuffer);
}

TEST_CASE("A job fills a card whose buffers each hold a quarter of it", "[long]") {
  constexpr u64 kBytes = u64{8} << 30;
  DeviceInfo card{{DeviceKind::opencl}, "", kBytes, kBytes, 40};
  const Job job{.host_memory = 1 << 20};
  const u64 whole = max_digits(job, card);
  card.max_buffer = kBytes / 4;
  CHECK(max_digits(job, card) > whole / 10 * 8);
}

}  // namespace pidigits::test
