#include "bbp/digits.hpp"

#include <fmt/format.h>

#include <cmath>
#include <optional>

#include "bbp/reading.hpp"
#include "bbp/sums.hpp"
#include "kernels/bbp/head.hpp"
#include "platform/error.hpp"

namespace pidigits {
namespace {

using bbp::Windows;

constexpr double kCoreSecondsPerTerm = 4e-8;  // with vector instructions

// A wide window costs less than two narrow ones, since the modular powers are the same and only the division
// grows. So a narrow window serves just where one is enough.
Windows windows_for(u64 from, u64 count) {
  const auto readable = [&](int limbs) {
    return bbp::readable_places(limbs,
                                error_bound(Windows{.first_skipped = 4 * (from + count), .limbs = limbs}));
  };
  const int limbs = count <= readable(bbp::kNarrowLimbs) ? bbp::kNarrowLimbs : bbp::kWideLimbs;
  return {4 * (from - 1), 4 * readable(limbs), ceil_div(count, readable(limbs)), limbs};
}

// The terms in the heads of the first `count` windows, which grow evenly.
double work(const Windows& windows, u64 count) {
  if (count == 0) return 0;
  const u64 ends = bbp::head_terms(windows.skipped(0)) + bbp::head_terms(windows.skipped(count - 1));
  return static_cast<double>(count) * (static_cast<double>(ends) / 2 + 1);
}

// The sums of up to kMaxWindows windows from `first` on.
std::vector<bbp::Sum> sum_batch(const BbpSummer& summer, const Windows& all, u64 first,
                                const BbpProgress& progress) {
  const Windows batch{all.skipped(first), all.stride, std::min(bbp::kMaxWindows, all.count - first),
                      all.limbs};
  const u64 terms = term_count(batch);
  return summer(batch, [&](u64 term) {
    const double share = static_cast<double>(term) / static_cast<double>(terms);
    if (progress)
      progress(std::lerp(work(all, first), work(all, first + batch.count), share) / work(all, all.count));
  });
}

// The number is irrational, so every run of f or 0 ends, and with it the recursion.
std::string proven_digits(const BbpSummer& summer, u64 from, u64 count, const BbpProgress& progress) {
  const Windows windows = windows_for(from, count);
  const u64 run = windows.stride / 4;
  std::string digits;
  std::optional<bbp::Estimate> previous;
  for (u64 first = 0; first < windows.count; first += bbp::kMaxWindows) {
    for (const bbp::Sum& sum : sum_batch(summer, windows, first, progress)) {
      const bbp::Estimate estimate{sum, windows.limbs, error_bound(windows)};
      const u64 place = from + digits.size();
      if (previous && !continues(*previous, run, estimate)) {
        throw CheckError(
            fmt::format("two BBP sums disagree at hex place {}: the device made an error", place));
      }
      const u64 places = std::min(run, count - digits.size());
      digits +=
          read_digits(estimate, places, [&] { return proven_digits(summer, place + places, 1, {})[0]; });
      previous = estimate;
    }
  }
  return digits;
}

}  // namespace

void require_bbp_range(u64 from, u64 count) {
  if (from == 0 || from > kBbpFarthestPlace) {
    throw InputError(fmt::format("place {} is out of range: BBP starts at hex places 1 to 1e15", from));
  }
  if (count == 0 || count > kBbpMostDigits) {
    throw InputError(fmt::format("{} digits are out of range: BBP gives 1 to 1e9 at a time", count));
  }
}

std::string bbp_digits(Device device, int threads, u64 from, u64 count, const BbpProgress& progress) {
  const auto all_at_once = [&](const Windows& windows, const std::function<void(u64)>& reached) {
    return partial_sums(device, threads, windows, {0, term_count(windows)}, reached);
  };
  return bbp_digits(all_at_once, from, count, progress);
}

std::string bbp_digits(const BbpSummer& summer, u64 from, u64 count, const BbpProgress& progress) {
  require_bbp_range(from, count);
  std::string digits = proven_digits(summer, from, count, progress);
  if (progress) progress(1);
  return digits;
}

double bbp_core_seconds(u64 from, u64 count) {
  require_bbp_range(from, count);
  const Windows windows = windows_for(from, count);
  return kCoreSecondsPerTerm * work(windows, windows.count);
}

}  // namespace pidigits
