// pidigits bench: this program beside a reference, measured in the same run.
#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <memory>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/json.hpp"
#include "cli/output.hpp"
#include "cli/progress.hpp"
#include "cli/units.hpp"
#include "commands/benchmark/bbp.hpp"
#include "commands/benchmark/measure.hpp"
#include "commands/benchmark/multiply.hpp"
#include "commands/benchmark/pi.hpp"
#include "platform/error.hpp"

namespace pidigits::cli {
namespace {

using bench::Row;

constexpr double kPatientSeconds = 60;

struct Suite {
  std::string name;
  std::string summary;
  std::string size_means;  // "digits"
  std::vector<u64> cpu_sizes;
  std::vector<u64> gpu_sizes;  // either list takes under a minute
  // One row for each engine, this program's first.
  std::function<std::vector<Row>(const DeviceInfo&, int threads, u64 size)> rows;
  // Roughly what one size costs in seconds. It throws where the size is out of reach.
  std::function<double(const DeviceInfo&, int threads, u64 size)> estimate;
  OpenCl opencl = OpenCl::refused;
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
           OpenCl::allowed}};
}

struct BenchOptions {
  std::vector<u64> sizes;
  DeviceChoice device;
  int threads = 0;
  bool json = false;
  bool quiet = false;
};

std::string table(const Suite& suite, const DeviceInfo& device, const std::vector<Row>& rows) {
  constexpr std::string_view kLine = "{:>17}  {:<9} {:>7} {:>11} {:>5} {:>9}  {}\n";
  std::string text = fmt::format("{} ({})\n", device.name, device_id(device.device));
  text += fmt::format(kLine, suite.size_means, "engine", "threads", "median", "runs", "relative", "agrees");
  for (const Row& row : rows) {
    const Row& ours =
        *std::find_if(rows.begin(), rows.end(), [&](const Row& r) { return r.size == row.size; });
    text +=
        fmt::format(kLine, count_text(row.size), row.engine, row.threads, duration_text(row.timing.seconds),
                    row.timing.runs, fmt::format("{:.2f}", row.timing.seconds / ours.timing.seconds),
                    row.agrees ? "yes" : "NO");
  }
  return text;
}

Json to_json(const DeviceInfo& device, const std::vector<Row>& rows) {
  std::vector<Json> items;
  items.reserve(rows.size());
  for (const Row& row : rows) {
    items.push_back(Json::object({{"size", row.size},
                                  {"engine", row.engine},
                                  {"threads", row.threads},
                                  {"seconds", row.timing.seconds},
                                  {"runs", row.timing.runs},
                                  {"agrees", row.agrees}}));
  }
  return Json::object({{"device", device_json(device)}, {"rows", items}});
}

Exit run_suite(const Suite& suite, const BenchOptions& options) {
  // Start-up is not timed, so "auto" is the GPU wherever there is one.
  const DeviceInfo device = open_fastest_device(options.device, std::numeric_limits<double>::infinity(),
                                                options.threads, suite.opencl);
  std::vector<u64> sizes = options.sizes;
  if (sizes.empty()) sizes = device.device.kind == DeviceKind::cpu ? suite.cpu_sizes : suite.gpu_sizes;
  std::vector<double> starts{0};  // when each size should begin, and when the last should end
  for (const u64 size : sizes) {
    const double seconds = suite.estimate(device, options.threads, size);
    starts.push_back(starts.back() + seconds);
    if (seconds > kPatientSeconds && !options.quiet) {
      note(fmt::format("Size {} will take roughly {}.", count_text(size), duration_text(seconds)));
    }
  }

  std::vector<Row> rows;
  Progress progress(options.quiet);
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    progress.update(fmt::format("size {}", count_text(sizes[i])), starts[i] / starts.back());
    for (Row& row : suite.rows(device, options.threads, sizes[i])) rows.push_back(std::move(row));
  }
  progress.finish();

  print(options.json ? to_json(device, rows).text() : table(suite, device, rows));
  for (const Row& row : rows) {
    if (!row.agrees) throw CheckError(fmt::format("the results differ at size {}", count_text(row.size)));
  }
  return Exit::done;
}

Command suite_command(const Suite& suite) {
  const auto options = std::make_shared<BenchOptions>();
  const Option sizes{"--sizes", "A,B,...", fmt::format("What to measure, in {}", suite.size_means),
                     [options](const std::string& text) { options->sizes = parse_counts(text); }};
  return {.name = suite.name,
          .summary = suite.summary,
          .examples = {fmt::format("pidigits bench {} --sizes 1e5,1e6 --json", suite.name)},
          .options = {sizes, device_option(options->device), threads_option(options->threads),
                      json_flag(options->json), quiet_flag(options->quiet)},
          .action = [suite, options] { return run_suite(suite, *options); }};
}

}  // namespace

Command bench_command() {
  Command command{.name = "bench", .summary = "Time this program beside GMP, and compare the results"};
  for (const Suite& suite : suites()) command.subcommands.push_back(suite_command(suite));
  return command;
}

}  // namespace pidigits::cli
