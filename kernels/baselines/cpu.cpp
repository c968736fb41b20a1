// The warm-up problems on all of the CPU's cores: what a GPU has to beat.
#include <omp.h>

#include <algorithm>
#include <array>
#include <vector>

#include "kernels/baselines/kernels.hpp"
#include "platform/threads.hpp"

namespace pidigits::baselines {
namespace {

constexpr u64 kCellsWorthSharing = 20'000;  // a step over fewer is quicker than a meeting of the threads

// Runs of sqrt(n) items keep the rounding error under 2 sqrt(n) units, and the same for any number of
// threads.
template <Reduction R>
double reduce_in_runs(u64 size, u64 seed) {
  const u64 items = item_count(R, size);
  const auto length = static_cast<u64>(std::sqrt(items));
  std::vector<double> runs(ceil_div(items, length));
#pragma omp parallel for num_threads(team_size()) schedule(guided)
  for (u64 run = 0; run < runs.size(); ++run) {
    double value = 0;
    const u64 end = std::min(items, (run + 1) * length);
    for (u64 i = run * length; i < end; ++i) value = combine(R, value, item(R, i, size, seed));
    runs[run] = value;
  }
  double total = 0;
  for (const double value : runs) total = combine(R, total, value);
  return total;
}

void step(const double* from, double* to, u64 side) {
  const u64 width = side + 2;
#pragma omp parallel for num_threads(team_size()) if (side * side >= kCellsWorthSharing)
  for (u64 row = 1; row <= side; ++row) {
#pragma omp simd
    for (u64 at = row * width + 1; at <= row * width + side; ++at) {
      to[at] = mean_of(from[at - width], from[at + width], from[at - 1], from[at + 1]);
    }
  }
}

double largest_change(std::span<const double> before, std::span<const double> after) {
  double change = 0;
#pragma omp parallel for num_threads(team_size()) \
    reduction(max                                 \
              : change) if (before.size() >= kCellsWorthSharing)
  for (u64 at = 0; at < before.size(); ++at) change = std::max(change, std::abs(after[at] - before[at]));
  return change;
}

}  // namespace

Seconds cpu_add(std::span<float> array, float addend) {
  const double start = omp_get_wtime();
#pragma omp parallel for simd num_threads(team_size())
  for (u64 i = 0; i < array.size(); ++i) array[i] += addend;
  return {.kernel = omp_get_wtime() - start};
}

Reduced cpu_reduce(Reduction reduction, u64 size, u64 seed) {
  constexpr std::array kReducers = {reduce_in_runs<kSine>, reduce_in_runs<kArctan>, reduce_in_runs<kWallis>,
                                    reduce_in_runs<kMonteCarlo>};
  const double start = omp_get_wtime();
  const double value = kReducers[reduction](size, seed);
  return {value, {.kernel = omp_get_wtime() - start}};
}

Seconds cpu_relax(Plate plate, const Settled& settled) {
  std::vector<double> other(plate.cells.begin(), plate.cells.end());
  const double start = omp_get_wtime();
  do {
    for (int done = 0; done < kStepsPerRound; done += 2) {
      step(plate.cells.data(), other.data(), plate.side);
      step(other.data(), plate.cells.data(), plate.side);
    }
  } while (!settled(largest_change(other, plate.cells)));
  return {.kernel = omp_get_wtime() - start};
}

}  // namespace pidigits::baselines
