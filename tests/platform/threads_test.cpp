#include "platform/threads.hpp"

#include <atomic>
#include <thread>

#include "platform/error.hpp"
#include "platform/parallel.hpp"
#include "support/test.hpp"

namespace pidigits::test {

TEST_CASE("Every task runs once, and no two at a time share a worker") {
  const int threads = GENERATE(1, 3, 8);
  const u64 count = GENERATE(0, 1, 2, 1000);
  std::vector<std::atomic<int>> runs(count);
  std::vector<std::atomic<bool>> busy(std::min<u64>(threads, count));
  std::atomic<bool> shared = false;
  parallel_for(threads, count, [&](u64 index, int worker) {
    if (busy.at(worker).exchange(true)) shared = true;
    ++runs[index];
    busy[worker] = false;
  });
  CHECK(!shared);
  CHECK(std::ranges::all_of(runs, [](const auto& times) { return times == 1; }));
}

TEST_CASE("Ranges cover every index once") {
  const u64 count = GENERATE(0, 1, 7, 8, 100);
  std::vector<std::atomic<int>> runs(count);
  parallel_ranges(3, count, 7, [&](u64 first, u64 last) {
    for (u64 index = first; index < last; ++index) ++runs.at(index);
  });
  CHECK(std::ranges::all_of(runs, [](const auto& times) { return times == 1; }));
}

TEST_CASE("An exception in any thread reaches the caller of the loop") {
  const auto fail = [](u64 index, int /*worker*/) {
    if (index >= 5) throw ResourceError("no room");
  };
  CHECK_THROWS_AS(parallel_for(4, 100, fail), ResourceError);
}

TEST_CASE("Loops may nest, change their threads, and run on several threads at once") {
  std::atomic<u64> runs = 0;
  const auto loops = [&] {
    for (int round = 0; round < 300; ++round) {
      parallel_for(2 + round % 5, 7, [&](u64 /*index*/, int /*worker*/) {
        parallel_for(3, 4, [&](u64 /*index*/, int /*worker*/) { ++runs; });
      });
    }
  };
  std::thread other(loops);
  loops();
  other.join();
  CHECK(runs == 2 * 300 * 7 * 4);
}

TEST_CASE("No request gives more threads than the limit") { CHECK(thread_count(100'000) == kMaxThreads); }

}  // namespace pidigits::test
