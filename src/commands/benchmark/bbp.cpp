#include "commands/benchmark/bbp.hpp"

#include <algorithm>

#include "bbp/digits.hpp"
#include "platform/threads.hpp"

namespace pidigits::bench {
namespace {

constexpr u64 kDigits = 16;
constexpr u64 kShift = 7;             // 28 bits, which is no whole number of terms
constexpr double kCoresPerGpu = 400;  // an H100

}  // namespace

std::vector<Row> bbp_rows(const DeviceInfo& device, int threads, u64 place) {
  std::string digits;
  const Timing timing = measure(
      [&] { return seconds_of([&] { digits = bbp_digits(device.device, threads, place, kDigits); }); });
  const u64 shift = std::min(kShift, place - 1);
  const bool agrees =
      bbp_digits(device.device, threads, place - shift, shift + kDigits).substr(shift) == digits;
  return {
      {place, "pidigits", device.device.kind == DeviceKind::cpu ? thread_count(threads) : 1, timing, agrees}};
}

double bbp_estimate(const DeviceInfo& device, int threads, u64 place) {
  const double cores = device.device.kind == DeviceKind::cpu ? thread_count(threads) : kCoresPerGpu;
  return 2 * bbp_core_seconds(place, kDigits) / cores;
}

}  // namespace pidigits::bench
