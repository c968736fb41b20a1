#include "engine/plan.hpp"

#include <fmt/format.h>

#include <cmath>

#include "bigint/calculator.hpp"
#include "engine/compute.hpp"
#include "engine/team.hpp"
#include "platform/error.hpp"
#include "platform/host.hpp"

namespace pidigits {
namespace {

// Left free on a card for the driver, which loads kernels and cuFFT's tables as they are first used.
constexpr u64 kDriverBytes = 256 << 20;

// A job holds more than four numbers of its precision at once.
constexpr double kLeastBytesPerDigit = 1.7;
// What a large job takes when its products are cut as finely as they can be.
constexpr double kUsualBytesPerDigit = 3;

// The shares of a card that are tried as the reserve, when numbers may spill.
constexpr double kReserves[] = {0.25, 0.5, 0.75};

// Seconds for a byte that is spilled, and for one that crosses an H100's bus.
constexpr double kPinningSeconds = 0.5e-9;
constexpr double kBusSeconds = 0.03e-9;

// Without a budget, the ranks that use one memory get equal parts of it.
u64 within(u64 budget, u64 free, int ranks) { return budget == 0 ? free / ranks : std::min(budget, free); }

Team::Sharing sharing(const Job& job) { return job.team != nullptr ? job.team->sharing() : Team::Sharing{}; }

u64 device_limit(const Job& job, const DeviceInfo& device) {
  const int ranks = sharing(job).device;
  const u64 free = device.free_memory;
  if (device.device.kind == DeviceKind::cpu)
    return within(job.device_memory, within(job.host_memory, free, ranks), 1);
  return within(job.device_memory, free - std::min(free, ranks * kDriverBytes), ranks);
}

// Pinned memory cannot be reclaimed, so the system keeps a tenth of what is free.
u64 spill_limit(const Job& job, const DeviceInfo& device) {
  if (device.device.kind == DeviceKind::cpu) return 0;
  const u64 limit = within(job.host_memory, describe_host().free_memory / 10 * 9, sharing(job).host);
  return limit - std::min(limit, choose_multiplier(device, job.multiplier, 1)->host_bytes());
}

// A size that is plainly too large is not even rehearsed.
Work work_of(const Job& job) {
  return [&job](Calculator& calculator) {
    const TierBytes most = calculator.settings().memory.most;
    const auto memory = static_cast<double>(most.device + most.spill);
    if (static_cast<double>(job.digits) * kLeastBytesPerDigit * (job.base == 16 ? 1.2 : 1) > memory) {
      throw ResourceError("too many digits");
    }
    Observer nobody;
    compute(calculator, job, nobody);
  };
}

std::optional<Plan> rehearse(const Work& work, const CalculatorSettings& settings) {
  Calculator rehearsal(settings, Calculator::Mode::rehearsal);
  try {
    work(rehearsal);
  } catch (const ResourceError&) {
    return {};
  }
  const Totals& totals = rehearsal.totals();
  const u64 spilled = rehearsal.memory().peak().spill;
  Plan plan{.settings = rehearsal.planned_settings(),
            .host_bytes = rehearsal.peak_memory(),
            .work = totals.work,
            .seconds = totals.seconds + kPinningSeconds * static_cast<double>(spilled) +
                       kBusSeconds * static_cast<double>(totals.spill_traffic)};
  if (settings.device.kind != DeviceKind::cpu) {
    plan.device_bytes = rehearsal.peak_memory();
    plan.host_bytes = peak_host_memory() + settings.multiplier->host_bytes() + spilled;
  }
  return plan;
}

// The plan that keeps everything on the device, and those that spill. `any` takes the first that fits.
std::optional<Plan> choose_plan(const Job& job, const DeviceInfo& device, const Work& work, bool any) {
  auto settings = CalculatorSettings::of(device, job.multiplier, job.threads, device_limit(job, device));
  std::optional<Plan> best = rehearse(work, settings);
  if (best && best->settings.memory.planned.device < settings.memory.most.device / 4 * 3) return best;
  settings.memory.most.spill = spill_limit(job, device);
  for (const double share : kReserves) {
    if (settings.memory.most.spill == 0 || (best && any)) break;
    settings.memory.reserve = static_cast<u64>(share * static_cast<double>(settings.memory.most.device));
    const std::optional<Plan> other = rehearse(work, settings);
    if (other && (!best || other->seconds < best->seconds)) best = other;
  }
  return best;
}

u64 total_memory(const Job& job, const DeviceInfo& device) {
  return device_limit(job, device) + spill_limit(job, device);
}

u64 two_significant_digits(double x) {
  const double unit = std::pow(10, std::max(std::floor(std::log10(x)) - 1, 0.0));
  return static_cast<u64>(x / unit) * static_cast<u64>(unit);
}

std::string gibibytes(double bytes) { return fmt::format("{:.2f} GiB", bytes / (1 << 30)); }

}  // namespace

std::optional<Plan> try_plan(const Job& job, const DeviceInfo& device) {
  return try_plan(job, device, work_of(job));
}

std::optional<Plan> try_plan(const Job& job, const DeviceInfo& device, const Work& work) {
  return choose_plan(job, device, work, false);
}

void refuse(const Job& job, const DeviceInfo& device) {
  const auto on_device = static_cast<double>(device_limit(job, device));
  const auto on_host = static_cast<double>(spill_limit(job, device));
  const u64 most = most_digits(job, device);
  const double per_digit =
      most < 10'000'000 ? kUsualBytesPerDigit : (on_device + on_host) / static_cast<double>(most);
  const double more = per_digit * static_cast<double>(job.digits - std::min(job.digits, most));
  throw ResourceError(fmt::format(
      "{} digits need about {}, and there is room for {} on {}{}: at most {} digits fit", job.digits,
      gibibytes(on_device + on_host + more), gibibytes(on_device), device_id(device.device),
      on_host == 0 ? "" : " and " + gibibytes(on_host) + " on the host", most));
}

u64 most_digits(const Job& job, const DeviceInfo& device) {
  Job trial = job;
  u64 fits = 0;
  for (double low = 1, high = static_cast<double>(total_memory(job, device)) / 2; high > 1.05 * low;) {
    const double middle = std::max(std::sqrt(low * high), high / 2);
    trial.digits = two_significant_digits(middle);
    if (trial.digits == fits || choose_plan(trial, device, work_of(trial), true)) {
      fits = trial.digits;
      low = middle;
    } else {
      high = middle;
    }
  }
  return fits;
}

}  // namespace pidigits
