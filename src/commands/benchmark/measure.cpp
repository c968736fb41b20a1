#include "commands/benchmark/measure.hpp"

#include <algorithm>
#include <chrono>
#include <vector>

namespace pidigits::bench {
namespace {

constexpr double kLongSeconds = 3;
constexpr double kEnoughSeconds = 0.5;
constexpr std::size_t kFewestRuns = 3;
constexpr std::size_t kMostRuns = 51;

}  // namespace

Timing measure(const std::function<double()>& trial) {
  if (const double first = trial(); first > kLongSeconds) return {first, 1};
  std::vector<double> times;
  double spent = 0;
  while (times.size() < kFewestRuns || times.size() % 2 == 0 ||
         (spent < kEnoughSeconds && times.size() < kMostRuns)) {
    spent += times.emplace_back(trial());
  }
  std::sort(times.begin(), times.end());
  return {times[times.size() / 2], static_cast<int>(times.size())};
}

double seconds_to_measure(double seconds) {
  if (seconds > kLongSeconds) return seconds;
  return seconds + std::clamp(kEnoughSeconds, kFewestRuns * seconds, kMostRuns * seconds);
}

double seconds_of(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace pidigits::bench
