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

constexpr u64 kHostBytesPerDigit = 25;    // GMP's peak with four products under way, and both results
constexpr u64 kHostBytesPerOwnDigit = 2;  // without GMP: the result, and as much for numbers that spill

Job pi_job(const DeviceInfo& device, const Settings& settings, u64 digits) {
  return {.digits = digits,
          .multiplier = settings.multiplier,
          .device = device.device,
          .threads = thread_count(settings.threads),
          .verify = false};
}

bool agrees_with_checked_run(Job job, std::string_view digits) {
  job.verify = true;
  bool agrees = true;
  run(job, [&](std::string_view piece) {
    agrees = agrees && digits.starts_with(piece);
    if (agrees) digits.remove_prefix(piece.size());
  });
  return agrees && digits.empty();
}

}  // namespace

std::vector<Row> pi_rows(const DeviceInfo& device, const Settings& settings, u64 digits) {
  const Job job = pi_job(device, settings, digits);
  Row our_row{digits, "pidigits", "", job.threads, {}, false};
  std::string ours(digits, '0');
  const auto trial = [&] {
    ours.clear();
    const Report report = run(job, [&](std::string_view piece) { ours += piece; });
    our_row.multiplier = report.multiplier;
    return report.seconds.compute + report.seconds.output;
  };
  our_row.timing = measure(trial, settings.runs);
  if (!settings.with_gmp) {
    our_row.agrees = agrees_with_checked_run(job, ours);
    return {our_row};
  }
  std::string theirs;
  const Timing their_time =
      measure([&] { return seconds_of([&] { theirs = gmp_pi(digits, job.threads); }); }, settings.runs);
  our_row.agrees = ours == theirs;
  return {our_row, {digits, "gmp", "gmp", job.threads, their_time, our_row.agrees}};
}

double pi_seconds(const DeviceInfo& device, const Settings& settings, u64 digits) {
  const Job job = pi_job(device, settings, digits);
  const u64 free = describe_host().free_memory;
  const u64 max_alone = std::min(max_digits(job, device), free / kHostBytesPerOwnDigit);
  const u64 maximum =
      settings.with_gmp ? std::min({max_alone, free / kHostBytesPerDigit, kMaxGmpDigits}) : max_alone;
  if (digits > maximum) {
    throw ResourceError(fmt::format("{} digits are too many for this benchmark: here it takes at most {}{}",
                                    fmt::group_digits(digits), fmt::group_digits(maximum),
                                    maximum < max_alone ? ", and more with --no-gmp" : ""));
  }
  const double our_seconds = dry_run(job).seconds.total;
  // GMP's last division and first split of the digits run on one thread, a quarter of its work.
  const double gmp_seconds =
      6 * std::pow(static_cast<double>(digits) / 1e7, 1.2) * (0.25 + 0.75 / job.threads);
  return seconds_to_measure(our_seconds, settings.runs) +
         (settings.with_gmp ? seconds_to_measure(gmp_seconds, settings.runs) : our_seconds);
}

}  // namespace pidigits::bench
