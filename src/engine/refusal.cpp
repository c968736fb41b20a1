// What to tell a user whose job does not fit.
#include <fmt/format.h>

#include <cmath>

#include "engine/candidates.hpp"
#include "engine/dry_run.hpp"
#include "formula/constant.hpp"
#include "platform/error.hpp"
#include "platform/host.hpp"

namespace pidigits {
namespace {

// What a large job takes for a digit when its products are cut as finely as they can be, or in an external
// tier, with room for its products' remainders.
double usual_bytes_per_digit(const Job& job, bool is_external) {
  return constant_of(job).is_pi() ? (is_external ? 6 : 2.2) : (is_external ? 10 : 4);
}

u64 two_significant_digits(double x) {
  const double unit = std::pow(10, std::max(std::floor(std::log10(x)) - 1, 0.0));
  return static_cast<u64>(x / unit) * static_cast<u64>(unit);
}

// Both sizes in one unit, with as many decimals as tell them apart.
std::pair<std::string, std::string> distinct_sizes(double larger, double smaller) {
  const bool large = smaller >= 1 << 30;
  for (int decimals = large ? 1 : 0;; ++decimals) {
    const auto text = [&](double bytes) {
      return fmt::format("{:.{}f} {}", bytes / (large ? 1 << 30 : 1 << 20), decimals, large ? "GiB" : "MiB");
    };
    if (text(larger) != text(smaller) || larger <= smaller) return {text(larger), text(smaller)};
  }
}

// The memory with which the job would fit, to within a twentieth. One that is far too large gets no dry run,
// and another constant than pi is then judged by the digits that do fit.
double needed_bytes(const Job& job, const DeviceInfo& device, double room, u64 fitting_digits) {
  const double usual = usual_bytes_per_digit(job, false) * working_digits(job);
  auto settings = settings_for(job, device, 1, 0, true);
  if (usual > 2 * room && usual > 1 << 30) {
    if (constant_of(job).is_pi() || fitting_digits == 0) return usual;
    const double per_digit =
        (room - static_cast<double>(settings.fixed_bytes())) / static_cast<double>(fitting_digits);
    return std::max(usual, per_digit * static_cast<double>(job.digits));
  }
  for (double bytes = std::max({1.05 * room, usual, 1e6});; bytes *= 1.05) {
    settings.tiers.front().bytes =
        static_cast<u64>(std::max(bytes - static_cast<double>(settings.fixed_bytes()), 0.0));
    if (bytes > 20 * usual + 1e8 || plan_by_dry_run(whole_work(job), settings)) return bytes;
  }
}

// Of all the tiers that hold long numbers, at their largest.
double room_for_numbers(const Job& job, const DeviceInfo& device, LastTier last) {
  if (last == LastTier::host) {
    const MemoryBudget budget = budget_of(job, device);
    return static_cast<double>(budget.device + budget.host);
  }
  const std::vector<CalculatorSettings> all = candidates(job, device, last);
  double bytes = 0;
  if (!all.empty()) {
    for (const Tier& tier : std::span(all.back().tiers).subspan(1)) bytes += static_cast<double>(tier.bytes);
  }
  return bytes;
}

// Such as "cuda:0 and its host", with what keeps the job from more of it.
std::string places_of(const Job& job, const DeviceInfo& device) {
  const bool has_host = ranks_of(job) == 1 && budget_of(job, device).host != 0;
  const bool by_ulimit =
      device.device.kind == DeviceKind::cpu && free_address_space() <= device.free_memory + (1 << 20);
  return fmt::format(
      "{}{}{}{}{}", ranks_of(job) == 1 ? device_id(device.device) : fmt::format("{} ranks", ranks_of(job)),
      has_host ? " and its host" : "", job.swap != nullptr ? " and on the swap disk" : "",
      by_ulimit ? ", within the limit that ulimit sets" : "",
      job.max_pinned != UINT64_MAX ? ", since the system refuses to pin more of the host's memory" : "");
}

}  // namespace

// Searches would take very long dry runs for a job with an external tier, so its figures are the usual ones.
void refuse(const Job& job, const DeviceInfo& device) {
  constexpr u64 kMinWorkingBytes = 16 << 20;
  if (job.digits > digit_limit(job.base)) {
    throw ResourceError(fmt::format("{} digits are too many in any memory: at most {} digits can be checked",
                                    job.digits, digit_limit(job.base)));
  }
  const LastTier last = job.swap != nullptr ? LastTier::disk
                        : ranks_of(job) > 1 ? LastTier::pool
                                            : LastTier::host;
  const bool is_external = last != LastTier::host;
  const double room = room_for_numbers(job, device, last);
  const double per_digit = usual_bytes_per_digit(job, is_external);
  const u64 fitting = is_external ? two_significant_digits(room / per_digit + 1) : max_digits(job, device);
  const double needed =
      is_external ? per_digit * working_digits(job) : needed_bytes(job, device, room, fitting);
  const char* advice = job.swap == nullptr ? "; --swap DIR lets a job use a disk too" : "";
  const MemoryBudget budget = budget_of_each_rank(job, device);
  const u64 working = budget.device;
  const bool card_is_full = fitting == 0 && budget.host != 0 && working < kMinWorkingBytes;
  if (job.swap != nullptr && needed > room && needed <= static_cast<double>(job.swap->max_bytes) &&
      !holds_checksums(budget.is_one_memory ? working : budget.host, static_cast<u64>(needed))) {
    advice = "; the checksums of a larger swap need more of the host's memory";
  }
  if (card_is_full || (is_external && (needed <= room || room == 0 || working < kMinWorkingBytes))) {
    throw ResourceError(fmt::format("{} digits do not fit, with {} MiB to work in, on {}{}", job.digits,
                                    working >> 20, places_of(job, device), advice));
  }
  const auto [needed_text, room_text] = distinct_sizes(needed, room);
  throw ResourceError(fmt::format(
      "{} digits need about {}, and there is room for {} on {}: {} {} digits fit{}", job.digits, needed_text,
      room_text, places_of(job, device), is_external ? "about" : "at most", fitting, advice));
}

u64 max_digits(const Job& job, const DeviceInfo& device) {
  Job trial = job;
  u64 fits = 0;
  for (double low = 1, high = room_for_numbers(job, device, LastTier::host) / 2; high > 1.05 * low;) {
    const double middle = std::max(std::sqrt(low * high), high / 2);
    trial.digits = two_significant_digits(middle);
    if (trial.digits == fits || fits_in_memory(trial, device)) {
      fits = trial.digits;
      low = middle;
    } else {
      high = middle;
    }
  }
  return fits;
}

}  // namespace pidigits
