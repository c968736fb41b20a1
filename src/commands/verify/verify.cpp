#include "commands/verify/verify.hpp"

#include <fmt/format.h>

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

}  // namespace

Verification verify(const DigitFile& file, const VerifyJob& job, const ProgressListener& progress) {
  const bool whole = job.from == 0 && job.count == 0;
  const bool bbp = job.method == VerifyMethod::bbp;
  Verification result;
  result.range = whole ? PlaceRange{file.first_place, file.last_place()} : chosen_range(file, job);
  result.range_base = bbp && !whole ? 16 : file.base;

  if (whole && file.integer_part.value_or('3') != '3') {
    result.finding = {Verdict::wrong, Difference{file.base, 0, 0, "3", {*file.integer_part}, file.name}};
  } else if (bbp) {
    check_by_bbp(BbpCheck(file, whole ? std::nullopt : std::optional(result.range)), job, progress, result);
  } else {
    recompute(file, job, progress, result);
  }

  const std::optional<Difference>& difference = result.finding.difference;
  if (result.finding.verdict == Verdict::wrong && difference->base == file.base) {
    result.first_wrong = difference->place;
  }
  return result;
}

}  // namespace pidigits
