// pidigits verify: whether a file's digits are a constant's, and where they go wrong.
#include <fmt/format.h>

#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/console.hpp"
#include "cli/options/constant_options.hpp"
#include "cli/options/reading.hpp"
#include "cli/progress.hpp"
#include "commands/benchmark/measure.hpp"
#include "commands/read/start.hpp"
#include "commands/verify/verify.hpp"
#include "report/units.hpp"
#include "report/verify_report.hpp"

namespace pidigits::cli {
namespace {

constexpr u64 kChanceAgreement = 4;  // places; a fragment rarely agrees with the start of pi for longer

struct VerifyOptions {
  std::vector<std::string> files;
  ReadOptions reading;
  ConstantOptions constant;
  VerifyJob job;
  bool significant = false;
  bool json = false;
  bool quiet = false;
};

const char* base_name(int base) { return base == 10 ? "decimal" : "hex"; }

std::string span_text(PlaceRange range) { return count_text(range.first) + " to " + count_text(range.last); }

std::string verdict_line(const Verification& result) {
  const u64 count = result.range.count();
  std::string line = fmt::format("{}: {} {} place{}", verdict_name(result.finding.verdict), count_text(count),
                                 base_name(result.range_base), count == 1 ? "" : "s");
  if (result.range.first != 1) line += fmt::format(" from place {}", count_text(result.range.first));
  if (result.finding.verdict == Verdict::rounded) line += ", right but for an end that is rounded up";
  if (result.finding.verdict != Verdict::wrong) return line + '\n';

  const Difference& difference = *result.finding.difference;
  if (!result.first_wrong) {
    return fmt::format(
        "{}; in binary they differ from pi at hex place {}\n"
        "--method recompute finds the first wrong decimal.\n",
        line, count_text(difference.place));
  }
  if (difference.place == 0) return line + "; what stands before the point is wrong\n";
  return fmt::format("{}; the first wrong one{} is place {} ({})\n", line,
                     result.spot_checks.empty() ? "" : " found", count_text(difference.place),
                     difference.location);
}

std::string difference_text(const Difference& difference) {
  return fmt::format("  expected  {}\n  found     {}\n{:>{}}\n", difference.expected, difference.found, '^',
                     13 + difference.place - difference.first_place);
}

std::string spot_check_text(const DigitFile& file, const std::vector<PlaceRange>& windows) {
  return fmt::format(
      "This is a spot check, of hex places {} and {}. It misses {}; --method recompute does not.",
      span_text(windows.front()), span_text(windows.back()),
      file.base == 16 ? "any wrong digit between them"
                      : "bits between them that were wrong before the conversion to decimal");
}

DigitFile open_to_verify(const VerifyOptions& options, const Constant* constant) {
  ReadOptions reading = options.reading;
  if (options.files.size() == 1)
    reading.kept_exponents =
        options.significant ? ReadOptions::Exponents::all : ReadOptions::Exponents::large;
  return open_and_tell(options.files, reading, constant, options.quiet);
}

Exit verify_files(const VerifyOptions& options) {
  const std::unique_ptr<const Constant> constant = options.constant.chosen();
  VerifyJob job = options.job;
  job.constant = constant.get();
  const DigitFile file = open_to_verify(options, job.constant);
  Progress progress(options.quiet);
  Verification result;
  const double seconds = bench::seconds_of([&] { result = verify(file, job, progress.listener()); });
  progress.finish();

  const bool wrong = result.finding.verdict == Verdict::wrong;
  const bool wrong_at_once = result.first_wrong && *result.first_wrong <= kChanceAgreement;
  const std::optional<std::string> other =
      wrong_at_once && !constant ? recognise_constant(file) : std::nullopt;
  const std::string caveat =
      other ? fmt::format("The file starts like {0}, and was judged as pi. Add --constant '{0}'.", *other)
      : wrong || result.spot_checks.empty() ? ""
                                            : spot_check_text(file, result.spot_checks);
  if (options.json) {
    print(json_text(verification_json(file, result)));
    if (!caveat.empty() && !options.quiet) note(caveat);
  } else {
    print(verdict_line(result));
    if (result.finding.difference) print(difference_text(*result.finding.difference));
    if (!caveat.empty()) print(caveat + '\n');
  }
  if (options.quiet) return wrong ? Exit::wrong : Exit::done;

  if (!other && wrong_at_once && file.integer_part.empty()) {
    note("If the file is a fragment, give its first place with --starts-at.");
  }
  if (result.device) {
    note(fmt::format("Checked on {} ({}) in {}.", result.device->name, device_id(result.device->device),
                     duration_text(seconds)));
  }
  return wrong ? Exit::wrong : Exit::done;
}

}  // namespace

Command verify_command() {
  const auto options = std::make_shared<VerifyOptions>();
  VerifyJob& job = options->job;
  const Choices<VerifyMethod> methods{{"recompute", VerifyMethod::recompute}, {"bbp", VerifyMethod::bbp}};
  return {
      .name = "verify",
      .summary = "Check a file of digits from any program, and find the first wrong one",
      .examples = {"pidigits verify pi.txt", "pidigits verify *.ycd", "pidigits verify e.txt --constant e",
                   "zcat pi.txt.gz | pidigits verify -",
                   "pidigits verify far.hex --starts-at 1e9 --method bbp"},
      .options = {files_argument(options->files), options->constant.expression_option(),
                  options->constant.file_option(),
                  choice_option("--method", "recompute (the default) compares every digit; bbp spot-checks",
                                methods, job.method),
                  count_option("--from", "P", "Judge only places from P on; hex places with bbp", job.from),
                  count_option("--count", "C", "Judge only C places", job.count),
                  flag("--significant", "Count places within the significand of 5.0759e-435",
                       options->significant),
                  starts_at_option(options->reading), base_option(options->reading),
                  device_option(job.device), threads_option(job.threads), json_flag(options->json),
                  quiet_flag(options->quiet)},
      .action = [options] { return verify_files(*options); }};
}

}  // namespace pidigits::cli
