#include "commands/benchmark/pi.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "commands/benchmark/gmp_pi.hpp"
#include "engine/run.hpp"
#include "platform/error.hpp"
#include "platform/host.hpp"
#include "platform/threads.hpp"

namespace pidigits::bench {
namespace {

constexpr u64 kHostBytesPerDigit = 25;  // GMP's peak with four products under way, and both results

}  // namespace

std::vector<Row> pi_rows(const DeviceInfo& device, int threads, u64 digits) {
  threads = thread_count(threads);
  const Job job{.digits = digits, .device = device.device, .threads = threads, .verify = false};
  std::string ours(digits, '0');
  const Timing our_time = measure([&] {
    ours.clear();
    const Report report = run(job, [&](std::string_view piece) { ours += piece; });
    return report.seconds.compute + report.seconds.output;
  });
  std::string theirs;
  const Timing their_time = measure([&] { return seconds_of([&] { theirs = gmp_pi(digits, threads); }); });
  const bool agrees = ours == theirs;
  return {{digits, "pidigits", threads, our_time, agrees}, {digits, "gmp", threads, their_time, agrees}};
}

double pi_seconds(const DeviceInfo& device, int threads, u64 digits) {
  const u64 most = std::min(
      {most_digits(Job{}, device), describe_host().free_memory / kHostBytesPerDigit, kMostGmpDigits});
  if (digits > most) {
    throw ResourceError(fmt::format("{} digits are too many for this benchmark: here it takes at most {}",
                                    fmt::group_digits(digits), fmt::group_digits(most)));
  }
  // GMP's last division and first split of the digits run on one thread, a quarter of its work.
  const double core_seconds = 6 * std::pow(static_cast<double>(digits) / 1e7, 1.2);
  const double seconds = seconds_to_measure(core_seconds * (0.25 + 0.75 / thread_count(threads)));
  return device.device.kind == DeviceKind::cpu ? 2 * seconds : seconds;
}

}  // namespace pidigits::bench
