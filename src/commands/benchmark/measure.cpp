#include "commands/benchmark/measure.hpp"

#include <algorithm>
#include <chrono>
#include <vector>

namespace pidigits::bench {
namespace {

constexpr double kLongSeconds = 3;
constexpr double kEnoughSeconds = 0.5;
constexpr std::size_t kFewestRuns = 3;
constexpr std::size_t kMaxRuns = 51;

Timing summarise(std::vector<double> times) {
  std::sort(times.begin(), times.end());
  const double median = (times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2;
  return {median, times.front(), times.back(), static_cast<int>(times.size())};
}

}  // namespace

Timing measure(const std::function<double()>& trial, int runs) {
  std::vector<double> times;
  if (const double first = trial(); first > kLongSeconds) times.push_back(first);
  if (runs > 0 || !times.empty()) {
    while (std::ssize(times) < runs) times.push_back(trial());
    return summarise(times);
  }
  double spent = 0;
  while (times.size() < kFewestRuns || times.size() % 2 == 0 ||
         (spent < kEnoughSeconds && times.size() < kMaxRuns)) {
    spent += times.emplace_back(trial());
  }
  return summarise(times);
}

double seconds_to_measure(double seconds, int runs) {
  if (seconds > kLongSeconds) return seconds * std::max(runs, 1);
  if (runs > 0) return seconds * (1 + runs);
  return seconds + std::clamp(kEnoughSeconds, kFewestRuns * seconds, kMaxRuns * seconds);
}

double seconds_of(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace pidigits::bench
