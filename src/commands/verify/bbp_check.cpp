#include "commands/verify/bbp_check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "bbp/digits.hpp"
#include "commands/verify/comparison.hpp"
#include "commands/verify/decimal_interval.hpp"
#include "platform/error.hpp"

namespace pidigits {
namespace {

// The tail of a decimal file is as many hex places on either side of its last decimal. Those before it catch
// a wrong file but for a chance of 16^-15; those after it settle the last decimal to 16^-14 of a unit.
constexpr u64 kTailHalf = 15;

// Hex places at the start of any file, and the most at the end of a hex file.
constexpr u64 kHead = 1000;

// A hex tail has this many places divided by its distance, which keeps it to seconds where more than one
// evaluation is made. Never fewer than one evaluation gives.
constexpr u64 kTailBudget = 1'000'000'000;
constexpr u64 kShortestTail = 29;

constexpr double kConversionSecondsPerDigit = 0.2e-6;  // on one core, near ten million digits

std::vector<PlaceRange> ends_of(const DigitFile& file) {
  PlaceRange all = BbpCheck::reach(file);
  u64 tail = std::clamp(kTailBudget / file.last_place(), kShortestTail, kHead);
  if (file.base == 10) {
    all.last += kTailHalf;
    tail = 2 * kTailHalf;
  }
  const u64 head = all.first == 1 ? kHead : tail;
  // A decimal head has to end well before the last decimal, or it would take a rounded end for a wrong one.
  if (all.count() <= head + tail + (file.base == 10 ? 100 : 0)) return {all};
  return {{all.first, all.first + head - 1}, {all.last - tail + 1, all.last}};
}

}  // namespace

PlaceRange BbpCheck::reach(const DigitFile& file) {
  if (file.base == 16) return {file.first_place, file.last_place()};
  if (file.first_place != 1) {
    throw InputError(
        fmt::format("{} starts at decimal place {}, and BBP needs every decimal from place 1: use "
                    "--method recompute",
                    file.name, file.first_place));
  }
  return {1, hex_places_within(file.places)};
}

BbpCheck::BbpCheck(const DigitFile& file, std::optional<PlaceRange> range)
    : file_(file), windows_(range ? std::vector{*range} : ends_of(file)) {
  for (const PlaceRange window : windows_) require_bbp_range(window.first, window.count());
}

double BbpCheck::conversion_seconds(PlaceRange window) const {
  return file_.base == 16 ? 0 : kConversionSecondsPerDigit * static_cast<double>(decimals_for(window.last));
}

double BbpCheck::core_seconds() const {
  double seconds = 0;
  for (const PlaceRange window : windows_) {
    seconds += conversion_seconds(window) + bbp_core_seconds(window.first, window.count());
  }
  return seconds;
}

Finding BbpCheck::run(const DeviceInfo& device, int threads,
                      const std::function<void(double)>& progress) const {
  double before = 0;
  // Hears the progress of the next piece of work.
  const auto next_part = [&](double seconds) {
    return [&, all = core_seconds(), start = std::exchange(before, before + seconds), seconds](double done) {
      progress((start + seconds * done) / all);
    };
  };
  const auto pi_digits = [&](u64 first, u64 count) {
    return bbp_digits(device.device, threads, first, count, next_part(bbp_core_seconds(first, count)));
  };
  Finding finding;
  for (const PlaceRange window : windows_) {
    if (file_.base == 16) {
      Comparison comparison(file_, window, window.first);
      comparison.take(pi_digits(window.first, comparison.last_needed() - window.first + 1));
      finding = comparison.finding();
    } else {
      const auto expected = [&] { return pi_digits(window.first, window.count()); };
      finding =
          judge_decimals(file_, window, expected, device, threads, next_part(conversion_seconds(window)));
    }
    if (finding.verdict == Verdict::wrong) break;
  }
  return finding;
}

}  // namespace pidigits
