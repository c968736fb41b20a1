#include "commands/verify/verify.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "commands/verify/bbp_check.hpp"
#include "commands/verify/comparison.hpp"
#include "platform/error.hpp"

namespace pidigits {
namespace {

PlaceRange chosen_range(const DigitFile& file, const VerifyJob& job) {
  const bool bbp = job.method == VerifyMethod::bbp;
  const PlaceRange held = bbp ? BbpCheck::reach(file) : PlaceRange{file.first_place, file.last_place()};
  const u64 first = job.from != 0 ? job.from : held.first;
  if (first < held.first || first > held.last || job.count > held.last - first + 1) {
    const std::string asked =
        job.count > 1 ? fmt::format("{} places from {}", job.count, first) : fmt::format("place {}", first);
    throw InputError(fmt::format("{} {} {} to {}, not {}", file.name,
                                 bbp && file.base == 10 ? "settles hex places" : "holds places", held.first,
                                 held.last, asked));
  }
  return {first, job.count != 0 ? first + job.count - 1 : held.last};
}

void recompute(const DigitFile& file, const VerifyJob& job, const ProgressListener& progress,
               Verification& result) {
  Comparison comparison(file, result.range, 1);
  const Job pi{
      .digits = comparison.last_needed(), .base = file.base, .device = job.device, .threads = job.threads};
  try {
    result.device = run(
                        pi, [&](std::string_view digits) { comparison.take(digits); }, progress)
                        .device;
  } catch (const ResourceError& error) {
    if (file.base == 10 || file.first_place == 1) throw;
    throw ResourceError(fmt::format("{}; --method bbp judges a hex fragment by itself", error.what()));
  }
  result.finding = comparison.finding();
}

void check_by_bbp(const BbpCheck& check, const VerifyJob& job, const ProgressListener& progress,
                  Verification& result) {
  result.device = open_fastest_device(job.device, check.core_seconds(), job.threads);
  if (check.is_spot_check()) result.spot_checks = check.windows();
  result.finding = check.run(*result.device, job.threads, [&](double done) {
    if (progress) progress("bbp", done);
  });
}

std::optional<Difference> wrong_integer(bool negative, const std::string& integer_part, int base,
                                        const std::string& location) {
  constexpr std::size_t kShown = 40;
  if (!negative && (integer_part.empty() || integer_part == "3")) return std::nullopt;
  const std::string found = fmt::format("{}{}{}", negative ? "-" : "", integer_part.substr(0, kShown),
                                        integer_part.size() > kShown ? "..." : "");
  return Difference{base, 0, 0, "3", found, location};
}

// A .ycd header quotes the start of the number, and a file that misquotes it is not pi.
std::optional<Difference> wrong_quote(const DigitFile& file, const Finding& finding) {
  std::string pi;
  for (const QuotedStart& start : file.quoted_starts) {
    const std::string location = start.file + ", FirstDigits in the header";
    if (auto difference = wrong_integer(start.negative, start.integer_part, file.base, location))
      return difference;
    // The end of a short file may be rounded, and then its quote is too.
    const std::string quoted =
        start.places.substr(0, finding.difference ? finding.difference->place - 1 : start.places.size());
    if (pi.size() < quoted.size()) {
      pi.clear();
      run({.digits = quoted.size(), .base = file.base, .device = Device{}, .threads = 1},
          [&](std::string_view digits) { pi += digits; });
    }
    const u64 agreeing = std::mismatch(quoted.begin(), quoted.end(), pi.begin()).first - quoted.begin();
    if (agreeing != quoted.size())
      return Difference{
          file.base, 1, agreeing + 1, pi.substr(0, agreeing + 1), quoted.substr(0, agreeing + 1), location};
  }
  return std::nullopt;
}

}  // namespace

Verification verify(const DigitFile& file, const VerifyJob& job, const ProgressListener& progress) {
  const bool whole = job.from == 0 && job.count == 0;
  const bool bbp = job.method == VerifyMethod::bbp;
  require_base_of_pi(file);
  Verification result;
  result.range = whole ? PlaceRange{file.first_place, file.last_place()} : chosen_range(file, job);
  result.range_base = bbp && !whole ? 16 : file.base;

  if (const auto integer = wrong_integer(file.negative, file.integer_part, file.base, file.name);
      whole && integer) {
    result.finding = {Verdict::wrong, integer};
  } else if (bbp) {
    check_by_bbp(BbpCheck(file, whole ? std::nullopt : std::optional(result.range)), job, progress, result);
  } else {
    recompute(file, job, progress, result);
  }
  if (whole && result.finding.verdict != Verdict::wrong) {
    if (const auto quote = wrong_quote(file, result.finding)) result.finding = {Verdict::wrong, quote};
  }

  const std::optional<Difference>& difference = result.finding.difference;
  if (result.finding.verdict == Verdict::wrong && difference->base == file.base) {
    result.first_wrong = difference->place;
  }
  return result;
}

}  // namespace pidigits
