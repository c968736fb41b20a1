#include "commands/benchmark/gmp_pi.hpp"
#include "commands/benchmark/measure.hpp"
#include "commands/benchmark/multiply.hpp"
#include "commands/benchmark/pi.hpp"
#include "engine/run.hpp"
#include "report/report.hpp"
#include "support/numbers.hpp"

namespace pidigits::bench {
namespace {

Timing measure_trials(std::vector<double> seconds, int runs = 0) {
  return measure([&, next = std::size_t{0}]() mutable { return seconds.at(next++); }, runs);
}

TEST_CASE("a timing is the median after a warm-up, or one long run") {
  const Timing usual = measure_trials({2.5, 0.75, 2, 0.5});
  CHECK(usual.seconds == 0.75);
  CHECK(usual.minimum == 0.5);
  CHECK(usual.maximum == 2);
  CHECK(usual.runs == 3);
  const Timing brief = measure_trials({2.5, 0.1, 0.1, 0.2, 0.2, 0.15});
  CHECK(brief.seconds == 0.15);
  CHECK(brief.runs == 5);
  const Timing slow = measure_trials({60});
  CHECK(slow.seconds == 60);
  CHECK(slow.runs == 1);
}

TEST_CASE("a given number of runs is kept to, and a long warm-up is one of them") {
  const Timing brief = measure_trials({2.5, 1, 0.5}, 2);
  CHECK(brief.seconds == 0.75);
  CHECK(brief.runs == 2);
  const Timing slow = measure_trials({60, 40, 50}, 3);
  CHECK(slow.seconds == 50);
  CHECK(slow.maximum == 60);
  CHECK(slow.runs == 3);
}

TEST_CASE("the reference on GMP gives the engine's digits on any number of threads") {
  std::string pi;
  run({.digits = 50'000, .device = Device{}}, [&](std::string_view piece) { pi += piece; });
  for (const int threads : {1, 2, 7}) {
    for (const u64 digits : {1, 14, 761, 767, 4095, 50'000}) {
      CAPTURE(threads, digits);
      CHECK((gmp_pi(digits, threads) == pi.substr(0, digits)));
    }
  }
}

TEST_CASE("each benchmark times both engines and compares them", "[device]") {
  const DeviceInfo device = open_device(test::device());
  for (const auto rows_of : {pi_rows, multiply_rows}) {
    for (const u64 size : {1, 30'001}) {
      const std::vector<Row> rows = rows_of(device, {.threads = 2}, size);
      REQUIRE(rows.size() == 2);
      CHECK(rows[0].engine == "pidigits");
      CHECK(rows[1].engine == "gmp");
      for (const Row& row : rows) {
        CHECK(row.size == size);
        CHECK(row.timing.seconds > 0);
        CHECK(row.agrees);
      }
    }
  }
}

TEST_CASE("without GMP a benchmark still checks its result, by the chosen multiplier", "[device]") {
  const DeviceInfo device = open_device(test::device());
  const MultiplierChoice chosen = test::multipliers().back();
  const Settings settings{.runs = 2, .multiplier = chosen, .with_gmp = false};
  for (const auto rows_of : {pi_rows, multiply_rows}) {
    const std::vector<Row> rows = rows_of(device, settings, 30'001);
    REQUIRE(rows.size() == 1);
    CHECK(rows[0].multiplier == multiplier_name(chosen));
    CHECK(rows[0].timing.runs == 2);
    CHECK(rows[0].agrees);
  }
}

}  // namespace
}  // namespace pidigits::bench
