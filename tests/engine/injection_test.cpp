// Seeded bit flips, each in any buffer that is in use, before any step of a run.
#include <fmt/format.h>

#include "bigint/calculator.hpp"
#include "platform/error.hpp"
#include "support/constants.hpp"
#include "support/numbers.hpp"

namespace pidigits::test {
namespace {

// Counts a run's steps, and damages the device's memory before one of them.
class BitFlipper {
 public:
  explicit BitFlipper(u64 step = UINT64_MAX, u64 seed = 0) : target_(step), numbers_(seed) {}

  u64 steps() const { return steps_; }

  // A planned run has one block of memory, at whose start its first buffer lies.
  void watch(Calculator& calculator) {
    u64* block = calculator.allocate(1).data;
    calculator.on_step([this, block, &arena = calculator.memory().device_arena()] {
      if (!arena.taken().empty() && steps_++ == target_) flip(block, arena);
    });
  }

 private:
  // Half the flips treat all buffers alike, and half all limbs. A short buffer is mostly padding.
  void flip(u64* block, const Arena& arena) {
    const bool by_limbs = numbers_.between(0, 1) == 0;
    u64 weight = 0, first = 0, size = 0;
    for (const auto& [start, end] : arena.taken()) {
      const u64 share = by_limbs ? end - start : 1;
      if (numbers_.between(1, weight += share) <= share)
        std::tie(first, size) = std::pair(start, end - start);
    }
    const u64 limb = size == Arena::kAlignment ? numbers_.size(size) - 1 : numbers_.between(0, size - 1);
    block[first + limb] ^= u64{1} << numbers_.between(0, kLimbBits - 1);
  }

  u64 target_, steps_ = 0;
  Numbers numbers_;
};

// All that a run says of its digits.
std::string digits_under(BitFlipper& flipper, Job job) {
  const std::function<void(Calculator&)> tamper = std::bind_front(&BitFlipper::watch, &flipper);
  job.tamper = &tamper;
  std::string text;
  const DigitSink sink = [&](std::string_view piece) { text += piece; };
  const Report report = run(job, sink, {}, {}, sink, {sink, sink});
  return fmt::format("{} {} {}", text, report.last_digits, report.digit_hash);
}

struct FlipCounts {
  int caught = 0, harmless = 0, wrong = 0;
};

FlipCounts flip_bits(const char* expression, Job job, int flips, u64 seed) {
  const Constant constant = Constant::of_expression(expression);
  job.constant = &constant;
  job.device = Device{};
  job.threads = 1;
  // So little that a series has many batches, with checked merges above them.
  job.host_memory = settings(MultiplierChoice::automatic, 0, 1).fixed_bytes() + 40 * job.digits + 60'000;
  BitFlipper counter;
  const std::string right = digits_under(counter, job);
  Numbers numbers(seed);
  FlipCounts counts;
  for (int trial = 0; trial < flips; ++trial) {
    const u64 step = numbers.between(0, counter.steps() - 1);
    CAPTURE(step, trial);
    BitFlipper flipper(step, seed << 32 | trial);
    try {
      ++(digits_under(flipper, job) == right ? counts.harmless : counts.wrong);
    } catch (const CheckError&) {
      ++counts.caught;
    }
  }
  return counts;
}

}  // namespace

// PIDIGITS_TEST_MULTIPLIER=20 makes 12,000 of them, and the option -s shows the counts.
TEST_CASE("A bit that flips anywhere fails a check, or changes no digit", "[engine][long]") {
  const std::pair<const char*, Job> cases[] = {
      {"pi", {.digits = 12'000}},
      {"pi", {.digits = 6000, .with_hex = true}},
      {"pi", {.digits = 6000, .base = 16, .algorithm = Algorithm::ramanujan}},
      {"pi", {.digits = 6000, .algorithm = Algorithm::brent_salamin}},
      {"e", {.digits = 12'000, .round = true}},
      {"phi", {.digits = 12'000}},
      {"-22/7", {.digits = 6000}},
      {"log(2)", {.digits = 9000}},
      {"catalan", {.digits = 6000}},
      {"zeta(3)", {.digits = 6000}},
      {"lemniscate", {.digits = 6000}},
      {"gamma(1/3)", {.digits = 6000}},
      {"gamma(2/7)", {.digits = 600}},
      {"euler", {.digits = 600}},
      {"exp(pi)", {.digits = 300}},
      {"agm(1, 2)", {.digits = 6000}},
      {"1 - exp(-300)", {.digits = 100}},            // its first guard digits are all nines
      {"(2^61 - 1) * sqrt(2)^3", {.digits = 6000}},  // a factor's residue is 0
      {"exp(1/(2^61 - 1))", {.digits = 3000}},       // and here a term's
      {"zeta(5)", {.digits = 1000}},
      {"zeta(7)", {.digits = 300}},
      {"sin(sqrt(2))", {.digits = 3000}},
      {"atan(sqrt(2))", {.digits = 1000}},
      {"log(1 + sqrt(2))", {.digits = 1000}}};
  FlipCounts all;
  u64 seed = 0;
  for (const auto& [expression, job] : cases) {
    CAPTURE(expression, job.digits);
    const FlipCounts counts = flip_bits(expression, job, trials(25), ++seed);
    CAPTURE(counts.caught, counts.harmless);
    CHECK(counts.wrong == 0);
    all.caught += counts.caught;
    all.harmless += counts.harmless;
  }
  CAPTURE(all.caught, all.harmless);
  CHECK(all.caught > all.harmless / 4);
}

TEST_CASE("Without the checks, such flips do give wrong digits", "[engine]") {
  CHECK(flip_bits("log(2)", {.digits = 6000, .verify = false}, 30, 1).wrong > 5);
}

}  // namespace pidigits::test
