#include "engine/plan.hpp"

#include "engine/candidates.hpp"
#include "engine/dry_run.hpp"
#include "formula/constant.hpp"
#include "platform/error.hpp"

namespace pidigits {
namespace {

// A plan that uses nearly all that it may has probably had to cut its products. Otherwise more memory would
// gain little, and so it would for pi beyond 7 bytes a digit.
bool is_ample(const Job& job, const Plan& plan) {
  constexpr u64 kAmpleBytesPerDigit = 7;
  const Tier& last = plan.settings.tiers.back();
  return last.planned.value_or(plan.arena_bytes) < last.bytes / 4 * 3 ||
         (constant_of(job).is_pi() && plan.arena_bytes > kAmpleBytesPerDigit * job.digits);
}

using Mode = Calculator::Mode;
enum class Wanted { fastest, any };

// Adds tiers for as long as the memory is short: even a disk may beat products that are cut finely.
std::optional<Plan> choose_plan(const Job& job, const DeviceInfo& device, const Work& work,
                                std::initializer_list<LastTier> lasts, Wanted wanted = Wanted::fastest,
                                Mode mode = Mode::dry_run) {
  const bool on_cpu = device.device.kind == DeviceKind::cpu;
  std::optional<Plan> best;
  for (const LastTier last : lasts) {
    bool has_gained = false;
    for (const CalculatorSettings& settings : candidates(job, device, last, wanted == Wanted::any)) {
      // The CPU's dry runs are long, and its candidates begin with the thriftiest. So there each must save a
      // twentieth on the one before, or the rest are left out.
      const bool must_gain = on_cpu && has_gained;
      const double to_beat = best ? best->seconds * (must_gain ? 0.95 : 1) : HUGE_VAL;
      if (std::optional<Plan> plan = plan_by_dry_run(work, settings, to_beat, mode);
          plan && plan->seconds < to_beat) {
        best = std::move(plan);
        has_gained = true;
        if (wanted == Wanted::any || (on_cpu && is_ample(job, *best))) return best;
      } else if (must_gain) {
        break;
      }
    }
    // Cores always gain by a pool. A card multiplies faster than a network carries the operands, and may not.
    if (best && has_gained && (last == LastTier::pool ? on_cpu : is_ample(job, *best))) break;
  }
  return best;
}

std::optional<Plan> plan_whole_job(const Job& job, const DeviceInfo& device, Mode mode) {
  if (is_worth_pooling(job, device))
    return choose_plan(job, device, whole_work(job),
                       {LastTier::pool, LastTier::device, LastTier::host, LastTier::disk}, Wanted::fastest,
                       mode);
  return choose_plan(job, device, whole_work(job),
                     {LastTier::device, LastTier::host, LastTier::pool, LastTier::disk}, Wanted::fastest,
                     mode);
}

}  // namespace

std::optional<Plan> try_quick_plan(const Job& job, const DeviceInfo& device) {
  return plan_whole_job(job, device, Mode::sampled);
}

// Samples choose the settings. Only those get a full dry run, unless that finds them too tight.
std::optional<Plan> try_plan(const Job& job, const DeviceInfo& device) {
  std::optional<Plan> quick = try_quick_plan(job, device);
  if (!quick || !quick->is_sampled) return quick;
  for (Tier& tier : quick->settings.tiers) tier.planned.reset();
  const std::optional<Plan> full = plan_by_dry_run(whole_work(job), quick->settings);
  return full ? full : plan_whole_job(job, device, Mode::dry_run);
}

bool fits_in_memory(const Job& job, const DeviceInfo& device) {
  try {
    return choose_plan(job, device, whole_work(job), {LastTier::device, LastTier::host}, Wanted::any)
        .has_value();
  } catch (const LimitError&) {
    return false;
  }
}

void retry_with_less_pinning(Job job, const std::function<void(const Job&)>& attempt) {
  constexpr u64 kMinUsefulBytes = 64 << 20;
  for (;;) {
    try {
      return attempt(job);
    } catch (const PinningError& error) {
      job.max_pinned = error.bytes < kMinUsefulBytes ? 0 : error.bytes / 3 * 2;
    }
  }
}

}  // namespace pidigits
