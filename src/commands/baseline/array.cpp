// Adding to every element of an array.
#include <atomic>
#include <memory>

#include "commands/baseline/baselines.hpp"
#include "commands/baseline/limits.hpp"
#include "platform/parallel.hpp"
#include "platform/threads.hpp"

namespace pidigits::baselines {
namespace {

constexpr float kAddend = 0.5;
constexpr u64 kElementsOfTask = 1 << 19;

// Exact as a float, the sum too. The period is a prime, so an index that wraps at a power of two shows.
float element(u64 i) { return static_cast<float>(i % 4'194'301); }

Result add_and_check(Device device, u64 size) {
  const auto elements = std::make_unique_for_overwrite<float[]>(size);
  parallel_ranges(thread_count(0), size, kElementsOfTask, [&](u64 first, u64 last) {
    for (u64 i = first; i < last; ++i) elements[i] = element(i);
  });
  const Seconds seconds = add(device, {elements.get(), size}, kAddend);
  std::atomic<u64> right = 0;
  parallel_ranges(thread_count(0), size, kElementsOfTask, [&](u64 first, u64 last) {
    u64 count = 0;
    for (u64 i = first; i < last; ++i) count += elements[i] == element(i) + kAddend ? 1 : 0;
    right += count;
  });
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
