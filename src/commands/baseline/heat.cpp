// The steady heat of a square plate whose first row is held at 0 and whose other three edges are held at 100.
// With side^2 inner cells, the cells are h = 1 / (side + 1) apart.
#include <limits>
#include <numbers>

#include "commands/baseline/baselines.hpp"
#include "commands/baseline/limits.hpp"

namespace pidigits::baselines {
namespace {

using std::numbers::pi;

constexpr double kHot = 100;
constexpr double kMeanOfEdges = 75;

struct Solution {
  std::vector<double> cells;
  u64 steps = 0;
  double change = 0;  // in the last step
  Seconds seconds = {};
};

Solution solve(Device device, const Request& request, std::string_view phase) {
  const u64 width = request.size + 2;
  Solution solution{std::vector<double>(width * width, kHot)};
  std::fill_n(solution.cells.data(), width, 0);
  for (u64 row = 1; row <= request.size; ++row)
    std::fill_n(&solution.cells[row * width + 1], request.size, kMeanOfEdges);
  solution.seconds = relax(device, {solution.cells, request.size}, [&](double change) {
    // A step only averages the changes of the step before, so the largest cannot double.
    if (!(change <= (solution.steps == 0 ? kHot : 2 * solution.change))) {
      throw CheckError("the plate's changes grow: the device made an error");
    }
    solution.steps += kStepsPerRound;
    solution.change = change;
    if (change < request.tolerance) return true;
    if (request.progress) request.progress(phase, std::sqrt(request.tolerance / change));  // a rough guide
    return false;
  });
  return solution;
}

// Fourier's series, at distance y >= 1/4 from the cold edge.
double exact(double x, double y) {
  double sum = 0;
  for (int m = 1; m < 60; m += 2)
    sum += std::sin(m * pi * x) * std::sinh(m * pi * (1 - y)) / (m * std::sinh(m * pi));
  return kHot * (1 - 4 / pi * sum);
}

// Over an even sample of the middle half, away from the corners where the temperature jumps.
double largest_error(const std::vector<double>& cells, u64 side) {
  const u64 first = ceil_div(side + 1, 4);
  const u64 last = side + 1 - first;
  const u64 stride = ceil_div(side, 128);
  const double h = 1 / static_cast<double>(side + 1);
  double error = 0;
  for (u64 row = first; row <= last; row += stride) {
    for (u64 column = first; column <= last; column += stride) {
      const double truth = exact(static_cast<double>(column) * h, static_cast<double>(row) * h);
      error = std::max(error, std::abs(cells[row * (side + 2) + column] - truth));
    }
  }
  return error;
}

// From blue through white to red, the cold edge at the top.
std::string picture_of(const std::vector<double>& cells, u64 width) {
  std::string file = fmt::format("P6\n{0} {0}\n255\n", width);
  for (const double temperature : cells) {
    const double warmth = 2 * temperature / kHot;
    for (const double level : {warmth, std::min(warmth, 2 - warmth), 2 - warmth}) {
      file += static_cast<char>(std::llround(255 * std::min(level, 1.0)));
    }
  }
  return file;
}

}  // namespace

Result heat(const DeviceInfo& device, const Request& request) {
  const u64 side = request.size;
  const double widest = std::sqrt(static_cast<double>(largest_buffer(device, 3, 2)) / sizeof(double));
  require_fit(side, static_cast<u64>(std::max(widest - 2, 0.0)), device);

  // All the steps still to come add up to at most 0.3 / h^2 times the last. Rounding is amplified as much,
  // and can keep the plate flickering by a third of `reachable` for ever.
  const double inverse_h_squared = std::pow(side + 1, 2);
  const double reachable = kHot * std::numeric_limits<double>::epsilon() * inverse_h_squared;
  if (!(request.tolerance >= reachable)) {
    throw InputError(
        fmt::format("a tolerance of {} is lost in the rounding of doubles: at side {}, use {:.1e} or more",
                    request.tolerance, side, 1.05 * reachable));
  }

  solve(device.device, {.size = std::min<u64>(side, 500), .tolerance = kHot}, "warm-up");
  const Solution solution = solve(device.device, request, "heat");
  const bool agrees = device.device.kind == DeviceKind::cpu ||
                      solve(Device{}, request, "the CPU's plate").cells == solution.cells;

  const double error = largest_error(solution.cells, side);
  // The settled grid's own error in the middle half rises towards 32 h^2 (measured).
  const double grid_error = 33 / inverse_h_squared;
  const double bound = 0.3 * inverse_h_squared * solution.change + reachable + grid_error;
  return {.value = solution.cells[ceil_div(side + 1, 4) * (side + 2) + (side + 1) / 2],
          .error = error,
          .bound = bound,
          .passed = agrees && error <= bound,
          .seconds = solution.seconds,
          .steps = solution.steps,
          .picture = request.picture ? picture_of(solution.cells, side + 2) : ""};
}

}  // namespace pidigits::baselines
