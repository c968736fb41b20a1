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
  CHECK(max_digits(job, card) > kBytes / 23 * 10);
  // The last product, of 0.83 bytes a digit, must then fit one buffer.
  card.max_buffer = kBytes / 4;
  CHECK(max_digits(job, card) > kBytes / 36 * 10);
}

TEST_CASE("Numbers that move into the gaps below them keep their values", "[device]") {
  constexpr u64 kLimbs = 100'000;
  Numbers numbers(62);
  CalculatorSettings planned = settings(MultiplierChoice::ntt, kLimbs * sizeof(u64));
  planned.tiers.front().planned = planned.tiers.front().bytes;
  Calculator calculator(planned);
  for (int trial = 0; trial < trials(20); ++trial) {
    // The first gap is shorter than the number, which so moves over itself.
    const u64 size = numbers.between(kLimbs / 5, kLimbs / 4);
    const mpz_class x = numbers.number(size), y = numbers.number(size);
    Buffer gap = calculator.allocate(numbers.between(size / 10, size));
    Buffer x_limbs = from_mpz(calculator, x, size);
    Buffer other_gap = calculator.allocate(numbers.between(1, size / 2));
    Buffer y_limbs = from_mpz(calculator, y, size);
    gap = {};
    other_gap = {};
    calculator.compact({&y_limbs, &x_limbs});
    CAPTURE(trial, size);
    REQUIRE(calculator.memory().device_arena().room() >= kLimbs - 2 * (size + Arena::kAlignment));
    REQUIRE((to_mpz(calculator, x_limbs) == x && to_mpz(calculator, y_limbs) == y));
  }
}

}  // namespace pidigits::test
