// The four reductions, and how near each must come to its limit.
#include <limits>
#include <numbers>

#include "commands/baseline/baselines.hpp"
#include "commands/baseline/limits.hpp"

namespace pidigits::baselines {
namespace {

using std::numbers::pi;

constexpr u64 kLargestSize = 1'000'000'000'000;

Reduced warm_reduce(const DeviceInfo& device, Reduction reduction, const Request& request) {
  if (request.size == 0 || request.size > kLargestSize) {
    throw InputError(fmt::format("size {} is out of range: use 1 to 1e12", request.size));
  }
  reduce(device.device, reduction, std::min(request.size, kWarmUpItems), request.seed);
  return reduce(device.device, reduction, request.size, request.seed);
}

// No item passes through more than about 2 sqrt(n) operations, each off by half an epsilon at most. The rest
// is for computing the items.
double rounding(double n) { return (std::sqrt(n) + 32) * std::numeric_limits<double>::epsilon() * pi; }

Result judged(double value, double truth, double bound, Seconds seconds) {
  const double error = std::abs(value - truth);
  return {value, error, bound, error <= bound, seconds};
}

// Digits count as correct while the error is under one unit of the last. A double holds 15 decimals of pi.
Result judged_as_pi(double value, double bound, Seconds seconds) {
  Result result = judged(value, pi, bound, seconds);
  result.correct_digits = static_cast<int>(std::clamp(-std::log10(result.error), 0.0, 15.0));
  return result;
}

// The midpoint rule is off by at most length^3 max|f''| / (24 n^2).
double midpoint_bound(double length, double curvature, double n) {
  return length * length * length * curvature / (24 * n * n) + rounding(n);
}

}  // namespace

Result sine(const DeviceInfo& device, const Request& request) {
  const auto [heights, seconds] = warm_reduce(device, kSine, request);
  const auto n = static_cast<double>(request.size);
  return judged(heights * pi / n, 2, midpoint_bound(pi, 1, n), seconds);
}

Result arctan(const DeviceInfo& device, const Request& request) {
  const auto [heights, seconds] = warm_reduce(device, kArctan, request);
  const auto n = static_cast<double>(request.size);
  return judged_as_pi(heights / n, midpoint_bound(1, 8, n), seconds);
}

// n factors fall short of pi by between pi / (4n + 3) and pi / (4n + 2).
Result wallis(const DeviceInfo& device, const Request& request) {
  const auto [excess, seconds] = warm_reduce(device, kWallis, request);
  const auto n = static_cast<double>(request.size);
  Result result = judged_as_pi(2 * (1 + excess), pi / (4 * n + 2) + rounding(n), seconds);
  result.passed = result.passed && pi - result.value >= pi / (4 * n + 3) - rounding(n);
  return result;
}

// A point scores 4 with probability pi / 4, so its variance is pi (4 - pi).
Result monte_carlo(const DeviceInfo& device, const Request& request) {
  const auto [inside, seconds] = warm_reduce(device, kMonteCarlo, request);
  const auto n = static_cast<double>(request.size);
  return judged_as_pi(4 * inside / n, 5 * std::sqrt(pi * (4 - pi) / n), seconds);
}

}  // namespace pidigits::baselines
