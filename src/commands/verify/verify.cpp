#include "commands/verify/verify.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "commands/verify/bbp_check.hpp"
#include "commands/verify/comparison.hpp"
#include "commands/verify/start.hpp"
#include "platform/error.hpp"

namespace pidigits {
namespace {

PlaceRange chosen_range(const DigitFile& file, const VerifyJob& job) {
  const bool bbp = job.method == VerifyMethod::bbp;
  return part_of(bbp ? BbpCheck::reach(file) : file.range(), job.from, job.count,
                 file.name + (bbp && file.base == 10 ? " settles hex places" : " holds places"));
}

// Returns how the number starts. A shorter run might take it for a boundary that it only comes close to.
NumberStart recompute(const DigitFile& file, const VerifyJob& job, const ProgressListener& progress,
                      Verification& result) {
  constexpr std::size_t kStartPlaces = 100;
  Comparison comparison(file, result.range, 1);
  NumberStart start;
  const auto take = [&](std::string_view digits) {
    start.places += digits.substr(0, kStartPlaces - start.places.size());
    comparison.take(digits);
  };
  const Job again{.digits = comparison.last_needed(),
                  .base = file.base,
                  .device = job.device,
                  .threads = job.threads,
                  .constant = job.constant};
  try {
    const Report report = run(again, take, progress);
    start.integer_part = report.integer_part;
    result.device = report.device;
  } catch (const ResourceError& error) {
    if (file.base == 10 || file.first_place == 1 || job.constant != nullptr) throw;
    throw ResourceError(fmt::format("{}; --method bbp judges a hex fragment by itself", error.what()));
  }
  result.finding = comparison.finding();
  return start;
}

void check_by_bbp(const BbpCheck& check, const VerifyJob& job, const ProgressListener& progress,
                  Verification& result) {
  result.device = open_fastest_device(job.device, check.core_seconds(), job.threads);
  if (check.is_spot_check()) result.spot_checks = check.windows();
  result.finding = check.run(*result.device, job.threads, [&](double done) {
    if (progress) progress("bbp", done);
  });
}

// A file may leave the sign and the integer part out, but not the sign alone.
std::optional<Difference> wrong_integer(bool negative, const std::string& integer_part,
                                        const NumberStart& truth, int base, const std::string& location) {
  constexpr std::size_t kShown = 40;
  const std::string found = (negative ? "-" : "") + integer_part;
  const bool right =
      integer_part.empty() ? !negative || truth.integer_part.starts_with('-') : found == truth.integer_part;
  if (right) return std::nullopt;
  const auto shown = [](const std::string& text) {
    return text.substr(0, kShown) + (text.size() > kShown ? "..." : "");
  };
  return Difference{base, 0, 0, shown(truth.integer_part), shown(found), location};
}

// A .ycd header quotes the start of the number, and a file that misquotes it is wrong.
std::optional<Difference> wrong_quote(const DigitFile& file, const Constant* constant, NumberStart truth,
                                      const Finding& finding) {
  for (const QuotedStart& start : file.quoted_starts) {
    const std::string location = start.file + ", FirstDigits in the header";
    if (auto difference = wrong_integer(start.negative, start.integer_part, truth, file.base, location))
      return difference;
    // The end of a short file may be rounded, and then its quote is too.
    const std::string quoted =
        start.places.substr(0, finding.difference ? finding.difference->place - 1 : start.places.size());
    if (truth.places.size() < quoted.size()) truth = start_of(constant, file.base, quoted.size());
    const u64 agreeing =
        std::mismatch(quoted.begin(), quoted.end(), truth.places.begin()).first - quoted.begin();
    if (agreeing != quoted.size())
      return Difference{
          file.base, 1, agreeing + 1, truth.places.substr(0, agreeing + 1), quoted.substr(0, agreeing + 1),
          location};
  }
  return std::nullopt;
}

}  // namespace

Verification verify(const DigitFile& file, const VerifyJob& job, const ProgressListener& progress) {
  const bool whole = job.from == 0 && job.count == 0;
  const bool bbp = job.method == VerifyMethod::bbp;
  if (bbp && job.constant != nullptr) throw InputError("--method bbp is for pi alone");
  if (job.constant == nullptr) require_base_of_pi(file);
  Verification result;
  result.range = whole ? PlaceRange{file.first_place, file.last_place()} : chosen_range(file, job);
  result.range_base = bbp && !whole ? 16 : file.base;

  NumberStart truth;  // only pi's integer part is known beforehand
  if (job.constant != nullptr) truth = recompute(file, job, progress, result);
  if (const auto integer = wrong_integer(file.negative, file.integer_part, truth, file.base, file.name);
      whole && integer) {
    result.finding = {Verdict::wrong, integer};
  } else if (bbp) {
    check_by_bbp(BbpCheck(file, whole ? std::nullopt : std::optional(result.range)), job, progress, result);
  } else if (job.constant == nullptr) {
    truth = recompute(file, job, progress, result);
  }
  if (whole && result.finding.verdict != Verdict::wrong) {
    if (const auto quote = wrong_quote(file, job.constant, truth, result.finding))
      result.finding = {Verdict::wrong, quote};
  }

  const std::optional<Difference>& difference = result.finding.difference;
  if (result.finding.verdict == Verdict::wrong && difference->base == file.base) {
    result.first_wrong = difference->place;
  }
  return result;
}

}  // namespace pidigits
