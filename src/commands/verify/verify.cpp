#include "commands/verify/verify.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "commands/read/start.hpp"
#include "commands/verify/bbp_check.hpp"
#include "commands/verify/comparison.hpp"
#include "kernels/limbs/digit_leaf.hpp"
#include "platform/error.hpp"

namespace pidigits {
namespace {

constexpr std::size_t kQuotablePlaces = 100;  // of a .ycd header's FirstDigits, so many are judged

PlaceRange chosen_range(const DigitFile& file, const VerifyJob& job) {
  const bool bbp = job.method == VerifyMethod::bbp;
  return part_of(bbp ? BbpCheck::reach(file) : file.range(), job.from, job.count,
                 file.name + (bbp && file.base == 10 ? " settles hex places" : " holds places"));
}

// What a computation shows of the number, besides how the file's places compare.
struct Truth {
  NumberStart start;
  bool rounds_to_zero = false;  // at the file's last place
};

// Stands in for the digit after the job's last, where that cannot be proven: half the base if the rest is
// more than half a unit, which is when twice the value ends in an odd digit, and else 0. None at a tie.
std::optional<char> rounding_digit(Job job, char half) {
  const Constant doubled = linear_map(*job.constant, 2, 0);
  job.constant = &doubled;
  try {
    return digit_value(run(job, [](std::string_view) {}).last_digits.back()) % 2 == 1 ? half : '0';
  } catch (const BoundaryError&) {
    return std::nullopt;
  }
}

// Whether the constant is minus half a unit of this place.
bool is_minus_half_unit(const Constant* constant, int base, u64 place) {
  const mpq_class* value = rational_value_of(constant);
  if (value == nullptr || place > bit_length(*value)) return false;
  return *value * 2 * mpz_class('1' + std::string(place, '0'), base) == -1;
}

Truth recompute(const DigitFile& file, const VerifyJob& job, bool checked, const ProgressListener& progress,
                Verification& result) {
  Comparison comparison(file, result.range, 1);
  Truth truth;
  u64 places = 0;
  u64 leading_zeros = 0;
  char last_digit = '0';
  const auto take = [&](std::string_view digits) {
    if (digits.empty()) return;
    truth.start.places += digits.substr(0, kQuotablePlaces - truth.start.places.size());
    if (leading_zeros == places) leading_zeros += std::min(digits.find_first_not_of('0'), digits.size());
    places += digits.size();
    last_digit = digits.back();
    comparison.take(digits);
  };
  Job again{.digits = comparison.last_needed(),
            .base = file.base,
            .device = job.device,
            .threads = job.threads,
            .verify = checked,
            .constant = job.constant};
  const char half = file.base == 10 ? '5' : '8';
  bool tie = is_minus_half_unit(job.constant, file.base, file.last_place());
  Report report;
  try {
    report = run(again, take, progress);
  } catch (const BoundaryError&) {
    // The file's own last place may be provable, though the one after it, or the end of a range, is not.
    if (again.digits == file.last_place()) throw;
    again.digits = file.last_place();
    report = run(again, take, progress);
    if (places < comparison.last_needed()) {
      const std::optional<char> digit = rounding_digit(again, half);
      tie = !digit;
      take(std::string(1, digit.value_or(half)));
    }
  } catch (const ResourceError& error) {
    if (file.base == 10 || file.first_place == 1 || job.constant != nullptr) throw;
    throw ResourceError(fmt::format("{}; --method bbp judges a hex fragment by itself", error.what()));
  }
  result.device = report.device;
  result.finding = comparison.finding();
  truth.start.integer_part = report.integer_part;
  truth.start.places.resize(std::min<u64>(truth.start.places.size(), again.digits));
  truth.rounds_to_zero =
      report.integer_part == "-0" && leading_zeros >= file.last_place() && (last_digit < half || tie);
  return truth;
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
                                        const std::string& expected, int base, const std::string& location) {
  constexpr std::size_t kShown = 40;
  const std::string found = (negative ? "-" : "") + integer_part;
  if (integer_part.empty() ? !negative || expected.starts_with('-') : found == expected) return std::nullopt;
  const auto shown = [](const std::string& text) {
    return text.substr(0, kShown) + (text.size() > kShown ? "..." : "");
  };
  return Difference{base, 0, 0, shown(expected), shown(found), location};
}

// The sign and the integer part that go with the file's places. Rounding turns 19.999 into 20.00, and
// -0.001 into 0.00.
std::string expected_integer(const DigitFile& file, const Truth& truth, const Finding& finding) {
  const std::string& truncated = truth.start.integer_part;
  if (truth.rounds_to_zero && !file.negative) return "0";
  const std::optional<Difference>& difference = finding.difference;
  const bool carried = finding.verdict == Verdict::rounded && difference && difference->place == 1 &&
                       difference->found.starts_with('0');
  if (!carried) return truncated;
  const mpz_class raised = abs(mpz_class(truncated, file.base)) + 1;
  return (truncated.starts_with('-') ? "-" : "") + raised.get_str(file.base);
}

// A .ycd header quotes the start of the number, and a file that misquotes it is wrong.
std::optional<Difference> wrong_quote(const DigitFile& file, const NumberStart& truth,
                                      const Finding& finding) {
  for (const QuotedStart& start : file.quoted_starts) {
    const std::string location = start.file + ", FirstDigits in the header";
    if (auto difference =
            wrong_integer(start.negative, start.integer_part, truth.integer_part, file.base, location))
      return difference;
    // The end of a short file may be rounded, and then its quote is too.
    const std::string quoted =
        start.places.substr(0, finding.difference ? finding.difference->place - 1 : start.places.size());
    const u64 agreeing = std::ranges::mismatch(quoted, truth.places).in1 - quoted.begin();
    if (agreeing < std::min(quoted.size(), truth.places.size()))
      return Difference{
          file.base, 1, agreeing + 1, truth.places.substr(0, agreeing + 1), quoted.substr(0, agreeing + 1),
          location};
  }
  return std::nullopt;
}

// Adds what stands before the places to the finding about them.
Finding with_start_judged(const DigitFile& file, const Truth& truth, Finding finding) {
  const NumberStart start{expected_integer(file, truth, finding), truth.start.places};
  if (const auto integer =
          wrong_integer(file.negative, file.integer_part, start.integer_part, file.base, file.name))
    return {Verdict::wrong, integer};
  if (finding.verdict == Verdict::wrong) return finding;
  if (const auto quote = wrong_quote(file, start, finding)) return {Verdict::wrong, quote};
  if (start.integer_part != truth.start.integer_part && !file.integer_part.empty())
    finding.verdict = Verdict::rounded;
  return finding;
}

}  // namespace

Verification verify(const DigitFile& file, const VerifyJob& job, const ProgressListener& progress) {
  if (file.exponent != 0) {
    DigitFile significand = file;
    const Constant scaled =
        over_power(constant_of({.constant = job.constant}), 10, std::exchange(significand.exponent, 0));
    VerifyJob of_significand = job;
    of_significand.constant = &scaled;
    return verify(significand, of_significand, progress);
  }
  const bool whole = job.from == 0 && job.count == 0;
  const bool bbp = job.method == VerifyMethod::bbp;
  if (bbp && job.constant != nullptr) throw InputError("--method bbp is for pi alone");
  Verification result;
  result.range = whole ? file.range() : chosen_range(file, job);
  result.range_base = bbp && !whole ? 16 : file.base;

  const auto judge = [&](bool checked) {
    Truth truth;
    if (bbp) {
      check_by_bbp(BbpCheck(file, whole ? std::nullopt : std::optional(result.range)), job, progress, result);
      if (!file.quoted_starts.empty()) truth.start = start_of(nullptr, file.base, {1, kQuotablePlaces});
    } else {
      truth = recompute(file, job, checked, progress, result);
    }
    if (whole) result.finding = with_start_judged(file, truth, result.finding);
  };
  if (job.constant != nullptr) {
    // A file that agrees is as good a witness as the checks, but one that differs is none.
    judge(false);
    if (result.finding.verdict == Verdict::wrong) judge(true);
  } else if (const auto integer = wrong_integer(file.negative, file.integer_part, "3", file.base, file.name);
             whole && integer) {
    result.finding = {Verdict::wrong, integer};
  } else {
    judge(true);  // pi's checks cost little
  }

  const std::optional<Difference>& difference = result.finding.difference;
  if (result.finding.verdict == Verdict::wrong && difference->base == file.base) {
    result.first_wrong = difference->place;
  }
  return result;
}

}  // namespace pidigits
