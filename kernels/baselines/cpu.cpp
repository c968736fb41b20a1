// The warm-up problems on all of the CPU's cores: what a GPU has to beat.
#include <algorithm>
#include <array>
#include <vector>

#include "kernels/baselines/kernels.hpp"
#include "platform/parallel.hpp"
#include "platform/stopwatch.hpp"
#include "platform/threads.hpp"

namespace pidigits::baselines {
namespace {

constexpr u64 kCellsOfTask = 20'000;  // a step over fewer is quicker than a meeting of the threads

// Runs of sqrt(n) items keep the rounding error under 2 sqrt(n) units, and the same for any number of
// threads.
template <Reduction R>
double reduce_in_runs(u64 size, u64 seed) {
  const u64 items = item_count(R, size);
  const auto length = static_cast<u64>(std::sqrt(items));
  std::vector<double> runs(ceil_div(items, length));
  parallel_ranges(thread_count(0), items, length, [&](u64 first, u64 last) {
    double value = 0;
    for (u64 i = first; i < last; ++i) value = combine(R, value, item(R, i, size, seed));
    runs[first / length] = value;
  });
  double total = 0;
  for (const double value : runs) total = combine(R, total, value);
  return total;
}

void step(const double* from, double* to, u64 side) {
  const u64 width = side + 2;
  parallel_ranges(thread_count(0), side, ceil_div(kCellsOfTask, side), [=](u64 first, u64 last) {
    for (u64 row = first + 1; row <= last; ++row) {
      for (u64 at = row * width + 1; at <= row * width + side; ++at) {
        to[at] = mean_of(from[at - width], from[at + width], from[at - 1], from[at + 1]);
      }
    }
  });
}

double largest_change(std::span<const double> before, std::span<const double> after) {
  std::vector<double> changes(ceil_div(before.size(), kCellsOfTask));
  parallel_ranges(thread_count(0), before.size(), kCellsOfTask, [&](u64 first, u64 last) {
    double change = 0;
    for (u64 at = first; at < last; ++at) change = std::max(change, std::abs(after[at] - before[at]));
    changes[first / kCellsOfTask] = change;
  });
  return std::ranges::max(changes);
}

}  // namespace

Seconds cpu_add(std::span<float> array, float addend) {
  Stopwatch stopwatch;
  parallel_ranges(thread_count(0), array.size(), 16 * kCellsOfTask, [=](u64 first, u64 last) {
    const float term = addend;  // which no store can change, so the loop is vectorised
    for (float& element : array.subspan(first, last - first)) element += term;
  });
  return {.kernel = stopwatch.lap()};
}

Reduced cpu_reduce(Reduction reduction, u64 size, u64 seed) {
  constexpr std::array kReducers = {reduce_in_runs<kSine>, reduce_in_runs<kArctan>, reduce_in_runs<kWallis>,
                                    reduce_in_runs<kMonteCarlo>};
  Stopwatch stopwatch;
  const double value = kReducers[reduction](size, seed);
  return {value, {.kernel = stopwatch.lap()}};
}

Seconds cpu_relax(Plate plate, const Settled& settled) {
  std::vector<double> other(plate.cells.begin(), plate.cells.end());
  Stopwatch stopwatch;
  do {
    for (int done = 0; done < kStepsPerRound; done += 2) {
      step(plate.cells.data(), other.data(), plate.side);
      step(other.data(), plate.cells.data(), plate.side);
    }
  } while (!settled(largest_change(other, plate.cells)));
  return {.kernel = stopwatch.lap()};
}

}  // namespace pidigits::baselines
