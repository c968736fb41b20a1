#include "engine/dry_run.hpp"

#include <bit>
#include <cmath>

#include "bigint/external/swap_store.hpp"
#include "engine/compute.hpp"
#include "formula/constant.hpp"
#include "platform/error.hpp"
#include "platform/host.hpp"
#include "platform/threads.hpp"

namespace pidigits {
namespace {

// A job holds more than four numbers of its precision at once.
constexpr double kMinBytesPerDigit = 1.7;

// A longer batch would outgrow a card's transform.
constexpr u64 kMaxBatchLimbs = u64{1} << 27;

// To pin a byte of the host's memory.
constexpr double kPinningSeconds = 0.05e-9;

// What a tier after the device's takes of the host, the pool and the disks.
void count_tier(Plan& plan, const Tier& tier, u64 peak) {
  if (!tier.is_external()) {
    plan.host_bytes += peak;
    plan.seconds += kPinningSeconds * static_cast<double>(peak);
    return;
  }
  Pooling& pooling = plan.settings.pooling;
  plan.pooled_bytes = std::min(round_up(peak, pooling.stripe_bytes), pooling.bytes);
  plan.swap_bytes = SwapStore::disk_bytes(peak - std::min(peak, plan.pooled_bytes));
  const u64 part = round_up(ceil_div(plan.pooled_bytes, pooling.ranks), pooling.stripe_bytes);
  const u64 unused = pooling.card_bytes - std::min(pooling.card_bytes, part);
  pooling.card_bytes -= unused;
  plan.device_bytes -= unused;
  plan.host_bytes +=
      kPieceBuffers * tier.piece_bytes + part - pooling.card_bytes + SwapStore::host_bytes(plan.swap_bytes);
}

}  // namespace

// A dry run goes through every batch. A long job takes longer ones, so that it is planned or refused at
// once. Other constants have far longer series than pi, so a search for what fits takes longer ones still.
CalculatorSettings settings_for(const Job& job, const DeviceInfo& device, int threads, u64 bytes,
                                bool searching) {
  const u64 max_digits_per_batch_limb = constant_of(job).is_pi() ? 2048 : searching ? 16 : 512;
  auto settings = CalculatorSettings::of(device, job.multiplier, threads, bytes);
  u64& batch = settings.traits.max_batch_limbs;
  const u64 wanted = std::bit_ceil(job.digits / max_digits_per_batch_limb);
  batch = std::max(batch, searching ? wanted : std::min(wanted, kMaxBatchLimbs));
  return settings;
}

u64 digit_limit(int base) {
  constexpr u64 kMaxDecimals = 1'000'000'000'000'000;
  return base == 16 ? hex_places(kMaxDecimals) : kMaxDecimals;
}

double working_digits(const Job& job) {
  const double digits = static_cast<double>(job.digits) * (job.base == 16 ? 1.2 : 1);
  return digits + static_cast<double>(constant_of(job).primary.size_for(0)) * kLimbBits * std::log10(2);
}

// A size that is plainly too large does not even get a dry run.
Work whole_work(const Job& job) {
  return [&job](Calculator& calculator) {
    double memory = 0;
    for (const Tier& tier : calculator.settings().tiers) memory += static_cast<double>(tier.bytes);
    if (job.digits > digit_limit(job.base) || working_digits(job) * kMinBytesPerDigit > memory) {
      throw ResourceError("too many digits");
    }
    Observer nobody;
    compute(calculator, job, nobody);
  };
}

std::optional<Plan> plan_by_dry_run(const Work& work, const CalculatorSettings& settings, double max_seconds,
                                    Calculator::Mode mode) {
  Calculator dry_run(settings, mode);
  dry_run.on_work([&] {
    if (dry_run.totals().seconds > max_seconds) throw ResourceError("too slow");
  });
  try {
    work(dry_run);
  } catch (const LimitError&) {
    throw;
  } catch (const ResourceError&) {
    return {};
  }
  const Totals& totals = dry_run.totals();
  Plan plan{.settings = dry_run.planned_settings(),
            .arena_bytes = dry_run.memory().peak_bytes(Memory::kDevice),
            .external_bytes = totals.external_bytes,
            .work = totals.work,
            .seconds = totals.seconds,
            .is_sampled = dry_run.has_left_out()};
  if (settings.device.kind == DeviceKind::cpu) {
    plan.host_bytes = dry_run.peak_memory();
    plan.seconds *= std::max(static_cast<double>(settings.threads) / thread_count(0), 1.0);
  } else {
    plan.device_bytes = dry_run.peak_memory();
    plan.host_bytes = peak_host_memory() + settings.multiplier->host_bytes();
  }
  for (std::size_t index = 1; index < settings.tiers.size(); ++index)
    count_tier(plan, settings.tiers[index], dry_run.memory().peak_bytes(index));
  return plan;
}

// On an imagined large card, whose long batches make the dry run short.
double relative_cost(const Job& job) {
  const DeviceInfo card{.device = {DeviceKind::cuda}, .name = "", .multiprocessors = 132};
  const auto work = [&](const Constant* constant) {
    const Job unchecked{.digits = job.digits, .verify = false, .constant = constant};
    const auto plan = plan_by_dry_run(whole_work(unchecked), settings_for(unchecked, card, 1, u64{1} << 40));
    return plan ? plan->work : HUGE_VAL;
  };
  return work(job.constant) / work(nullptr);
}

}  // namespace pidigits
