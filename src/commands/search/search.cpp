#include "commands/search/search.hpp"

#include <utility>

#include "commands/read/read.hpp"
#include "platform/error.hpp"

namespace pidigits {
namespace {

// Each try has so many times the digits of the last, so those that fail add a fifteenth at most.
constexpr u64 kGrowth = 16;
constexpr u64 kSmallestTry = 10'000;

}  // namespace

DigitSearch::DigitSearch(const Job& job, ProgressListener progress)
    : job_(job), progress_(std::move(progress)) {}

DigitSearch::DigitSearch(const DigitFile& file, ProgressListener progress)
    : file_(&file), progress_(std::move(progress)) {}

PlaceRange DigitSearch::range() const {
  return file_ != nullptr ? file_->range() : PlaceRange{1, job_.digits};
}

void DigitSearch::pass_over(u64 divisor, const Taker& take, const ProgressListener& progress) {
  if (file_ != nullptr) return read_places(*file_, file_->range(), take, progress);
  Job part = job_;
  part.digits /= divisor;
  const DigitSink sink = [&](std::string_view digits) { take(digits); };
  run(part, sink, progress);
}

void DigitSearch::grow(const std::function<bool(const Pass&)>& attempt) {
  if (file_ != nullptr) {
    attempt([&](const Taker& take) { pass_over(1, take, progress_); });
    return;
  }
  dry_run(job_);  // throws where the job does not fit, as the last try would only after all the others
  u64 divisor = 1;
  while (job_.digits / divisor >= kGrowth * kSmallestTry) divisor *= kGrowth;
  const ProgressListener of_whole = [&](std::string_view phase, double done) {
    if (progress_) progress_(phase, (1 + done * (kGrowth - 1)) / kGrowth / static_cast<double>(divisor));
  };
  for (; divisor != 0; divisor /= kGrowth) {
    try {
      if (attempt([&](const Taker& take) { pass_over(divisor, take, of_whole); })) return;
    } catch (const BoundaryError&) {
      if (divisor == 1) throw;  // a longer try may get past the nines or zeros that stopped a short one
    }
  }
}

void DigitSearch::find_all(const std::string& pattern, const MatchListener& listener) {
  Matcher matcher(pattern, range().first, listener);
  pass_over(1, std::bind_front(&Matcher::take, &matcher), progress_);
  matcher.finish();
}

std::optional<Match> DigitSearch::find_first(const std::string& pattern) {
  std::optional<Match> first;
  grow([&](const Pass& pass) {
    first.reset();
    Matcher matcher(pattern, range().first, [&](const Match& match) {
      first = match;
      return false;
    });
    pass(std::bind_front(&Matcher::take, &matcher));
    matcher.finish();
    return first.has_value();
  });
  return first;
}

FirstPlaces DigitSearch::find_each(std::span<const std::string> patterns) {
  FirstPlaces places;
  grow([&](const Pass& pass) {
    ListMatcher matcher(patterns, range().first);
    pass(std::bind_front(&ListMatcher::take, &matcher));
    places = matcher.places();
    return matcher.has_found_all();
  });
  return places;
}

}  // namespace pidigits
