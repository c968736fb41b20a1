#include "engine/run.hpp"

#include <fmt/format.h>

#include "bigint/external/swap_store.hpp"
#include "bigint/self_test.hpp"
#include "checkpoint/folder.hpp"
#include "engine/boundary.hpp"
#include "engine/compute.hpp"
#include "engine/monitor.hpp"
#include "engine/plan.hpp"
#include "engine/team.hpp"
#include "formula/constant.hpp"
#include "kernels/runtime/launch.hpp"
#include "platform/error.hpp"
#include "platform/host.hpp"
#include "platform/threads.hpp"
#include "series/sum.hpp"

namespace pidigits {
namespace {

// The time of all the CPU's threads together, at a few million digits, where the choice of device falls. The
// others wait during the part that only one can do, so 16 threads are seven times as fast as one.
double core_seconds(const Job& job) {
  constexpr double kSecondsPerDigit = 0.25e-6;
  constexpr double kSerialShare = 0.09;
  // No more than the job has: the cost of zeta(n) leaps with the digits.
  const u64 sampled_digits = std::clamp<u64>(job.digits, 10'000, 1'000'000);
  const double cost = job.device || constant_of(job).is_pi()
                          ? 1
                          : relative_cost({.digits = sampled_digits, .constant = job.constant});
  return cost * (computes_twice(job) ? 2 : 1) * kSecondsPerDigit * static_cast<double>(job.digits) *
         (1 + kSerialShare * (thread_count(job.threads) - 1));
}

void validate(const Job& job) {
  if ((job.digits == 0 && job.constant == nullptr) || job.guard_digits == 0)
    throw InputError("a job needs at least one digit");
  constant_of(job).require_room_for_integer_part();
  if (job.base != 10 && job.base != 16)
    throw InputError(fmt::format("base {} is neither 10 nor 16", job.base));
  if (job.with_hex && job.base != 10) throw InputError("only a decimal job gives hex digits as well");
  if (job.round && (job.base != 10 || job.with_hex)) throw InputError("only decimals can be rounded");
}

struct Sinks {
  const DigitSink& integer_part;
  const DigitSink& places;
  const HexSinks& hex;
};

void hand_over(const Converted& result, u64 places, const DigitSink& integer_sink, const DigitSink& sink) {
  if (integer_sink) integer_sink(result.integer_part);
  if (result.digits && result.digits->read(places, sink).hash != result.tally.hash) {
    throw CheckError("the conversion check failed: the digits changed on their way out");
  }
}

DigitSummary summary_of(const Converted& result, int base) {
  return {.integer_part = result.integer_part,
          .last_digits = result.last_digits,
          .digit_counts = {result.tally.counts.begin(), result.tally.counts.begin() + base},
          .digit_hash = result.hash.value()};
}

// The pool, the disks, or the one before the other. A card's host has nothing else to do, while the CPU's
// cores mostly compute.
std::unique_ptr<ExternalStore> open_store(const Job& job, const Plan& plan, SwapUsage& usage) {
  const CalculatorSettings& settings = plan.settings;
  const int threads = settings.device.kind == DeviceKind::cpu ? (settings.threads + 3) / 4 : settings.threads;
  auto disks = job.swap == nullptr
                   ? nullptr
                   : std::make_unique<SwapStore>(job.swap->folders, plan.swap_bytes, threads, usage);
  if (settings.pooling.ranks == 1) return disks;
  Team::PoolPlan pool{settings.tiers.front(), settings.tiers.back(), settings.pooling, plan.arena_bytes};
  pool.pooling.bytes = plan.pooled_bytes;
  return job.team->open_pool(pool, std::move(disks));
}

void report_swap(const SwapUsage& usage, Report& report) {
  report.swap.peak = std::max(report.swap.peak, usage.reserved);
  report.swap.read += usage.read;
  report.swap.written_to.resize(usage.written.size());
  for (std::size_t folder = 0; folder < usage.written.size(); ++folder) {
    report.swap.written += usage.written[folder];
    report.swap.written_to[folder] += usage.written[folder];
  }
}

// Nothing is delivered but for the first.
enum class Outcome { delivered, needs_guard_digits, needs_second_formula };

Outcome attempt(const Job& job, const Plan& planned, const Sinks& sinks, const ProgressListener& progress,
                Stopwatch& stopwatch, Report& report) {
  SwapUsage usage(job.swap != nullptr ? job.swap->folders.size() : 0);
  Calculator calculator(planned.settings, [&] { return open_store(job, planned, usage); });
  const ProgressListener with_team = [&](std::string_view phase, double done) {
    job.team->poll();
    if (progress) progress(phase, done);
  };
  Monitor monitor(calculator, planned.work, job.fault, job.team != nullptr ? with_team : progress, stopwatch,
                  report);
  if (job.tamper != nullptr) (*job.tamper)(calculator);
  Computed result;
  try {
    result = compute(calculator, job, monitor);
  } catch (const InconclusiveError&) {  // here, since ranks leave their pool only where nothing is thrown
    return Outcome::needs_second_formula;
  }
  report.checks = result.checks;
  const bool decided = is_decided(job, result);
  if (decided) {
    monitor.enter(Phase::output);
    hand_over(result, job.digits, sinks.integer_part, sinks.places);
    if (result.hex) hand_over(*result.hex, hex_places(job.digits), sinks.hex.integer_part, sinks.hex.places);
  }
  monitor.charge();

  static_cast<DigitSummary&>(report) = summary_of(result, job.base);
  if (result.hex) report.hex = summary_of(*result.hex, 16);
  if (planned.settings.device.kind != DeviceKind::cpu) report.memory.device_peak = calculator.peak_memory();
  report_swap(usage, report);
  if (job.team != nullptr) {
    report.ranks.resize(1);
    report.ranks.front().work += calculator.own_work();
  }
  return decided ? Outcome::delivered : Outcome::needs_guard_digits;
}

Report open_report(const Job& job) {
  validate(job);
  Report report;
  report.device = job.team != nullptr ? job.team->start(job)
                                      : open_fastest_device(job.device, core_seconds(job), job.threads);
  return report;
}

// How much of the job's work its checkpoints spare it, from 0 to 1.
double saved_share(const Job& job, DeviceInfo device, const Plan& rest) {
  if (job.checkpoints == nullptr || job.checkpoints->pieces().empty()) return 0;
  Job afresh = job;
  afresh.checkpoints = nullptr;
  afresh.second_formula = computes_twice(job);
  std::optional<Plan> whole = try_quick_plan(afresh, device);
  if (!whole) {  // the rest may fit where the whole would not, so this imagines more memory
    constexpr u64 kAmpleBytes = u64{1} << 50;
    device.memory = device.free_memory = kAmpleBytes;
    afresh.device_memory = afresh.host_memory = 0;
    whole = try_quick_plan(afresh, device);
  }
  return whole && whole->work > rest.work ? 1 - rest.work / whole->work : 0;
}

// "auto" falls back on the CPU for a job that only the host's memory holds.
Plan plan_on_best_device(const Job& job, Report& report, bool is_dry_run = false) {
  const auto plan_on = [&](const DeviceInfo& device) {
    return is_dry_run ? try_quick_plan(job, device) : try_plan(job, device);
  };
  std::optional<Plan> found = plan_on(report.device);
  if (!found && !job.device && job.team == nullptr && report.device.device.kind != DeviceKind::cpu) {
    found = plan_on(describe_host());
    if (found) report.device = describe_host();
  }
  if (!found) refuse(job, report.device);
  report.threads = found->settings.threads;
  report.multiplier = found->settings.multiplier->name();
  report.memory.device_planned = found->device_bytes;
  report.memory.host_planned = found->host_bytes;
  report.swap.planned = found->swap_bytes;
  const double share_on_disk = static_cast<double>(found->swap_bytes) /
                               static_cast<double>(std::max<u64>(found->swap_bytes + found->pooled_bytes, 1));
  report.swap.planned_traffic = static_cast<u64>(std::min(share_on_disk * found->external_bytes, 0x1.fp63));
  report.saved_share = saved_share(job, report.device, *found);
  return *found;
}

}  // namespace

u64 hex_places(u64 decimals) {
  // log 10 / log 16, to 128 bits. A double would put a few counts on the wrong side of a whole number.
  constexpr u128 kHigh = 0xd49a784bcd1b8afe;
  constexpr u128 kLow = 0x492bf6ff4dafdb4c;
  return static_cast<u64>((decimals * kHigh + (decimals * kLow >> kLimbBits)) >> kLimbBits);
}

std::vector<std::string> Report::check_names() const {
  std::vector<std::string> names;
  names.reserve(checks.size());
  for (const PassedCheck& passed : checks) names.push_back(passed.name);
  return names;
}

const Constant& constant_of(const Job& job) {
  return job.constant != nullptr && !job.constant->is_pi() ? *job.constant : Constant::pi(job.algorithm);
}

JobName name_of(const Job& job) {
  if (!constant_of(job).is_pi()) return JobName::of_formula(job.constant->identity, job.base, job.digits);
  JobName name{JobName::Method::chudnovsky, static_cast<u64>(job.base), 1, job.digits};
  if (job.algorithm == Algorithm::brent_salamin) name.method = JobName::Method::brent_salamin;
  if (job.algorithm == Algorithm::ramanujan) name.method = JobName::Method::ramanujan;
  return name;
}

// A formula keeps the value of each long step, and of its check. A long series has more sums waiting than
// pi's.
u64 max_checkpoint_bytes(const Job& job) {
  const u64 bytes = max_checkpoint_bytes(name_of(job));
  const Constant& constant = constant_of(job);
  if (constant.is_pi() && !job.second_formula) return bytes;
  const auto values = static_cast<double>(constant.primary.long_steps() + constant.check.long_steps() + 2);
  return static_cast<u64>(std::min(static_cast<double>(bytes) * (3 + values / 8), 0x1p63));
}

Report dry_run(const Job& job) {
  Report report = open_report(job);
  Job guarded = job;
  guarded.guard_digits = first_guard_digits(job);
  report.seconds.total = plan_on_best_device(guarded, report, true).seconds;
  return report;
}

Report run(const Job& job, const DigitSink& sink, const ProgressListener& progress,
           const PlanListener& planned, const DigitSink& integer_sink, const HexSinks& hex_sinks) {
  Stopwatch stopwatch;
  Report report = open_report(job);
  require_sound_device(report.device.device);
  report.seconds.startup = stopwatch.lap();

  const std::future<void> loading = gpu::start_loading_kernels(report.device.device);
  Job widened = job;
  widened.guard_digits = first_guard_digits(job);
  bool announced = false;
  for (Outcome outcome = Outcome::needs_guard_digits; outcome != Outcome::delivered;) {
    retry_with_less_pinning(widened, [&](const Job& pinning) {
      const Plan plan = plan_on_best_device(pinning, report);
      if (planned && !std::exchange(announced, true)) planned(report);
      outcome = attempt(pinning, plan, {integer_sink, sink, hex_sinks}, progress, stopwatch, report);
    });
    if (outcome == Outcome::needs_guard_digits) widened.guard_digits = next_guard_digits(widened);
    if (outcome == Outcome::needs_second_formula) widened.second_formula = true;
  }

  auto& [startup, computing, verify, output, total] = report.seconds;
  output += stopwatch.lap();  // giving the memory back
  total = startup + computing + verify + output;
  report.resumed = job.checkpoints != nullptr && job.checkpoints->resumed();
  report.memory.host_peak = peak_host_memory();
  if (job.team != nullptr)
    report.ranks = job.team->reports(
        {report.device, report.memory.device_peak, report.memory.host_peak, report.ranks.front().work});
  return report;
}

}  // namespace pidigits
