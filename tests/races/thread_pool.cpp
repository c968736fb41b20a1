// The thread pool under ThreadSanitizer, which fails the program where it sees a race. The tasks work on
// plain memory, so that only the pool's own synchronisation orders them.
#include <algorithm>
#include <cstdio>
#include <numeric>
#include <stdexcept>
#include <thread>
#include <vector>

#include "platform/parallel.hpp"

namespace {

using pidigits::parallel_for;
using pidigits::u64;

constexpr u64 kTasks = 40;

// Each loop reads what the tasks of the loop before it wrote, and each worker has a tally of its own.
bool loops_see_each_other() {
  constexpr u64 kRounds = 200;
  std::vector<u64> from(kTasks), to(kTasks), tallies(kTasks);
  for (u64 round = 0; round < kRounds; ++round, from.swap(to)) {
    if (round % 50 == 0)
      std::this_thread::sleep_for(std::chrono::milliseconds(3));  // the helpers fall asleep
    parallel_for(static_cast<int>(2 + round % 5), kTasks, [&](u64 index, int worker) {
      to[index] = from[(index + 7) % kTasks];
      parallel_for(2, 2, [&](u64 /*nested*/, int /*worker*/) { ++to[index]; });
      ++tallies[worker];
      std::this_thread::yield();  // so that helpers get tasks even on one core
    });
  }
  return std::ranges::count(from, 2 * kRounds) == kTasks &&
         std::reduce(tallies.begin(), tallies.end()) == kRounds * kTasks;
}

bool failures_reach_the_caller() {
  constexpr int kRounds = 50;
  int caught = 0;
  for (int round = 0; round < kRounds; ++round) {
    try {
      parallel_for(4, kTasks, [](u64 /*index*/, int /*worker*/) {
        std::this_thread::yield();
        throw std::runtime_error("no room");
      });
    } catch (const std::runtime_error&) {
      ++caught;
    }
  }
  return caught == kRounds;
}

}  // namespace

int main() {
  bool passed_there = false;
  std::thread other([&] { passed_there = loops_see_each_other() && failures_reach_the_caller(); });
  const bool passed_here = failures_reach_the_caller() && loops_see_each_other();
  other.join();
  if (passed_here && passed_there) return 0;
  std::puts("a loop gave a wrong result");
  return 1;
}
