// Adding to every element of an array.
#include <memory>

#include "commands/baseline/baselines.hpp"
#include "commands/baseline/limits.hpp"
#include "platform/threads.hpp"

namespace pidigits::baselines {
namespace {

constexpr float kAddend = 0.5;

// Exact as a float, the sum too. The period is a prime, so an index that wraps at a power of two shows.
float element(u64 i) { return static_cast<float>(i % 4'194'301); }

Result add_and_check(Device device, u64 size) {
  const auto elements = std::make_unique_for_overwrite<float[]>(size);
#pragma omp parallel for num_threads(team_size())
  for (u64 i = 0; i < size; ++i) elements[i] = element(i);
  const Seconds seconds = add(device, {elements.get(), size}, kAddend);
  u64 right = 0;
#pragma omp parallel for num_threads(team_size()) reduction(+ : right)
  for (u64 i = 0; i < size; ++i) right += elements[i] == element(i) + kAddend ? 1 : 0;
  return {.value = static_cast<double>(right),
          .error = static_cast<double>(size - right),
          .passed = right == size,
          .seconds = seconds,
          .gigabytes_per_second = static_cast<double>(2 * size * sizeof(float)) / seconds.kernel / 1e9};
}

}  // namespace

u64 largest_array(const DeviceInfo& device) { return largest_buffer(device, 1, 1) / sizeof(float); }

Result array(const DeviceInfo& device, const Request& request) {
  require_fit(request.size, largest_array(device), device);
  add_and_check(device.device, std::min(request.size, kWarmUpItems));
  return add_and_check(device.device, request.size);
}

}  // namespace pidigits::baselines
