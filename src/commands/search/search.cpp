#include "commands/search/search.hpp"

#include "platform/host.hpp"

namespace pidigits {
namespace {

// Each try has so many times the digits of the last, so those that fail add a fifteenth at most.
constexpr u64 kGrowth = 16;
constexpr u64 kSmallestTry = 10'000;
constexpr u64 kPlacesPerUpdate = 1 << 24;

}  // namespace

std::optional<u64> find_first(Job job, const std::string& pattern, const ProgressListener& progress) {
  dry_run(job);  // throws where the job does not fit, as the last try would only after all the others
  const u64 all = job.digits;
  u64 divisor = 1;
  while (all / divisor >= kGrowth * kSmallestTry) divisor *= kGrowth;
  std::optional<u64> first;
  for (; !first && divisor != 0; divisor /= kGrowth) {
    job.digits = all / divisor;
    const auto keep = [&](u64 place) {
      first = place;
      return false;
    };
    search(job, pattern, keep, [&](std::string_view phase, double done) {
      if (progress) progress(phase, (1 + done * (kGrowth - 1)) / kGrowth / static_cast<double>(divisor));
    });
  }
  return first;
}

void search(const Job& job, const std::string& pattern, const MatchListener& listener,
            const ProgressListener& progress) {
  Matcher matcher(pattern, 1, listener);
  run(
      job, [&](std::string_view digits) { matcher.take(digits); }, progress);
}

void search(const DigitFile& file, const std::string& pattern, const MatchListener& listener,
            const ProgressListener& progress, const Constant* constant) {
  if (constant == nullptr) require_base_of_pi(file);
  Matcher matcher(pattern, file.first_place, listener);
  PlaceReader reader(file);
  for (u64 done = 0, shown = 0; done < file.places;) {
    const std::string_view digits = reader.read(file.first_place + done, file.places - done);
    if (!matcher.take(digits)) return;
    done += digits.size();
    if (progress && done >= shown + kPlacesPerUpdate) {
      shown = done;
      progress("searching", static_cast<double>(done) / static_cast<double>(file.places));
    }
  }
}

}  // namespace pidigits
