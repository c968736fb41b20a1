// pidigits bench: this program beside a reference, measured in the same run.
#include <fmt/format.h>

#include <limits>
#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/console.hpp"
#include "cli/options/multiplier_option.hpp"
#include "cli/options/units.hpp"
#include "cli/progress.hpp"
#include "commands/benchmark/bbp.hpp"
#include "commands/benchmark/measure.hpp"
#include "commands/benchmark/multiply.hpp"
#include "commands/benchmark/pi.hpp"
#include "platform/error.hpp"
#include "report/bench_report.hpp"
#include "report/units.hpp"

namespace pidigits::cli {
namespace {

using bench::Row;

constexpr double kPatientSeconds = 60;
constexpr u64 kMaxBenchRuns = 1'000'000;

struct Suite {
  std::string name;
  std::string summary;
  std::string size_means;  // "digits"
  std::vector<u64> cpu_sizes;
  std::vector<u64> gpu_sizes;  // either list takes under a minute
  // One row for each engine, this program's first.
  std::function<std::vector<Row>(const DeviceInfo&, const bench::Settings&, u64 size)> rows;
  // Roughly what one size costs in seconds. It throws where the size is out of reach.
  std::function<double(const DeviceInfo&, const bench::Settings&, u64 size)> estimate;
  bool multiplies = true;  // long numbers, so that it has a choice of multiplier, and GMP to compare with
};

std::vector<Suite> suites() {
  return {{"pi",
           "Decimal digits of pi, beside Chudnovsky's series on GMP",
           "digits",
           {10'000, 100'000, 1'000'000, 10'000'000},
           {100'000, 1'000'000, 10'000'000, 50'000'000},
           bench::pi_rows,
           bench::pi_seconds},
          {"multiply",
           "One product, beside GMP's",
           "operand bits",
           {1 << 18, 1 << 21, 1 << 24, 1 << 27},
           {1 << 18, 1 << 21, 1 << 24, 1 << 27, 1 << 30},
           bench::multiply_rows,
           bench::multiply_seconds},
          {"bbp",
           "16 hex digits at a far place",
           "hex places",
           {1'000'000, 10'000'000, 100'000'000},
           {10'000'000, 100'000'000, 1'000'000'000},
           bench::bbp_rows,
           bench::bbp_estimate,
           false}};
}

struct BenchOptions {
  std::vector<u64> sizes;
  DeviceChoice device;
  bench::Settings settings;
  bool no_gmp = false;
  bool json = false;
  bool csv = false;
  bool quiet = false;
};

Option runs_option(int& runs) {
  return {"--runs", "R", "Time each size R times (default: 3 to 51, or once if it is long)",
          [&runs](const std::string& text) {
            const u64 count = parse_count(text);
            if (count > kMaxBenchRuns) {
              throw InputError(fmt::format("'{}' is more than {} runs", text, count_text(kMaxBenchRuns)));
            }
            runs = static_cast<int>(count);
          }};
}

Exit run_suite(const Suite& suite, const BenchOptions& options) {
  if (options.json && options.csv) throw InputError("--json and --csv contradict each other");
  bench::Settings settings = options.settings;
  settings.with_gmp = !options.no_gmp;
  // Start-up is not timed, so "auto" is the GPU wherever there is one.
  const DeviceInfo device =
      open_fastest_device(options.device, std::numeric_limits<double>::infinity(), settings.threads);
  if (suite.multiplies) warn_if_device_lacks(settings.multiplier, device);
  std::vector<u64> sizes = options.sizes;
  if (sizes.empty()) sizes = device.device.kind == DeviceKind::cpu ? suite.cpu_sizes : suite.gpu_sizes;
  std::vector<double> starts{0};  // when each size should begin, and when the last should end
  for (const u64 size : sizes) {
    const double seconds = suite.estimate(device, settings, size);
    starts.push_back(starts.back() + seconds);
    if (seconds > kPatientSeconds && !options.quiet) {
      note(fmt::format("Size {} will take roughly {}.", count_text(size), duration_text(seconds)));
    }
  }

  BenchResult result{suite.name, suite.size_means, device, {}};
  Progress progress(options.quiet);
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    progress.update(fmt::format("size {}", count_text(sizes[i])), starts[i] / starts.back());
    for (Row& row : suite.rows(device, settings, sizes[i])) result.rows.push_back(std::move(row));
  }
  progress.finish();

  print(options.json ? json_text(bench_json(result)) : options.csv ? bench_csv(result) : bench_table(result));
  for (const Row& row : result.rows) {
    if (!row.agrees) throw CheckError(fmt::format("the results differ at size {}", count_text(row.size)));
  }
  return Exit::done;
}

Command suite_command(const Suite& suite) {
  const auto options = std::make_shared<BenchOptions>();
  const Option sizes{"--sizes", "A,B,...", fmt::format("What to measure, in {}", suite.size_means),
                     [options](const std::string& text) { options->sizes = parse_counts(text); }};
  Command command{.name = suite.name,
                  .summary = suite.summary,
                  .examples = {fmt::format("pidigits bench {} --sizes 1e5,1e6 --json", suite.name),
                               fmt::format("pidigits bench {0} --runs 10 --csv >{0}.csv", suite.name)},
                  .options = {sizes, runs_option(options->settings.runs)},
                  .action = [suite, options] { return run_suite(suite, *options); }};
  if (suite.multiplies) {
    command.options.push_back(multiplier_option(options->settings.multiplier));
    command.options.push_back(flag("--no-gmp", "Time this program alone", options->no_gmp));
  }
  command.options.insert(
      command.options.end(),
      {device_option(options->device), threads_option(options->settings.threads), json_flag(options->json),
       flag("--csv", "Print the result as CSV", options->csv), quiet_flag(options->quiet)});
  return command;
}

}  // namespace

Command bench_command() {
  Command command{.name = "bench", .summary = "Time this program beside GMP, and compare the results"};
  for (const Suite& suite : suites()) command.subcommands.push_back(suite_command(suite));
  return command;
}

}  // namespace pidigits::cli
