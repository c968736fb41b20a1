// pidigits baseline: the warm-up problems, one at a time or all beside the CPU.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <limits>
#include <memory>
#include <numbers>
#include <random>

#include "cli/commands/commands.hpp"
#include "cli/console.hpp"
#include "cli/options/units.hpp"
#include "cli/progress.hpp"
#include "engine/run.hpp"
#include "output/file_claims.hpp"
#include "output/output.hpp"
#include "platform/error.hpp"
#include "platform/host.hpp"
#include "report/baseline_report.hpp"
#include "report/units.hpp"

namespace pidigits::cli {
namespace {

using baselines::Request;

constexpr u64 kFirstOfSweep = u64{1} << 24;
constexpr u64 kLastOfSweep = u64{1} << 29;
constexpr u64 kEngineDigits = 10'000'000;

struct Problem {
  std::string_view name;
  std::string_view summary;
  std::string_view size_means;
  u64 default_size;
  baselines::Result (*solve)(const DeviceInfo&, const Request&);
};

constexpr Problem kProblems[] = {
    {"sine", "The area under sin x on [0, pi], by the midpoint rule", "Strips", 1'000'000, baselines::sine},
    {"arctan", "Pi as the integral of 4 / (1 + x^2) on [0, 1]", "Strips", 1'000'000, baselines::arctan},
    {"wallis", "Pi by Wallis's product", "Factors", 100'000'000, baselines::wallis},
    {"monte-carlo", "Pi from random points in the unit square", "Points", 100'000'000,
     baselines::monte_carlo},
    {"array", "Add a float to every element of an array", "Elements", kFirstOfSweep, baselines::array},
    {"heat", "The steady heat of a square plate, by Jacobi's steps", "Cells along a side", 500,
     baselines::heat}};

struct BaselineOptions {
  Request request{.seed = std::random_device()()};
  bool sweep = false;
  std::string image;
  DeviceChoice device;
  bool json = false;
  bool quiet = false;
};

// Start-up is not timed, so "auto" is the GPU wherever there is one.
DeviceInfo open_chosen(const BaselineOptions& options) {
  return open_fastest_device(options.device, std::numeric_limits<double>::infinity(), 0);
}

BaselineRow solve(const Problem& problem, const DeviceInfo& device, Request request) {
  if (request.size == 0) request.size = problem.default_size;
  BaselineRow row{std::string(problem.name), request.size, problem.solve(device, request)};
  if (problem.solve == baselines::monte_carlo) row.seed = request.seed;
  return row;
}

// The checks count as kernel time. A failed one throws.
baselines::Result run_engine(Device device) {
  const DigitSink discard = [](std::string_view) {};
  run({.digits = kEngineDigits / 10, .device = device}, discard);  // the warm-up
  const auto seconds = run({.digits = kEngineDigits, .device = device}, discard).seconds;
  return {.value = std::numbers::pi,
          .passed = true,
          .seconds = {.kernel = seconds.compute + seconds.verify, .download = seconds.output},
          .correct_digits = kEngineDigits};
}

BaselineRow engine_row(Device device) {
  const baselines::Result on_cpu = run_engine(Device{});
  return {.name = "engine",
          .size = kEngineDigits,
          .result = device.kind == DeviceKind::cpu ? on_cpu : run_engine(device),
          .cpu_seconds = on_cpu.seconds.total()};
}

void require_passed(const BaselineRow& row, Device device) {
  if (row.result.passed) return;
  throw CheckError(
      fmt::format("{} of size {} came out wrong on {}", row.name, count_text(row.size), device_id(device)));
}

// Prints each row as it comes. JSON is one value, so it waits for the last.
class BaselineTable {
 public:
  BaselineTable(const DeviceInfo& device, bool json) : device_(device), json_(json) {}

  void add(const BaselineRow& row) {
    if (!json_) print((rows_.empty() ? baseline_table_heading(device_) : "") + baseline_table_line(row));
    rows_.push_back(row);
  }

  Exit finish() const {
    if (json_) print(json_text(baseline_json(device_, rows_)));
    for (const BaselineRow& row : rows_) require_passed(row, device_.device);
    return Exit::done;
  }

 private:
  DeviceInfo device_;
  bool json_;
  std::vector<BaselineRow> rows_;
};

Exit run_one(const Problem& problem, const BaselineOptions& options) {
  bool picture_is_printed = false;
  std::optional<Output> image;
  if (!options.image.empty()) {
    const Destination destination(options.image);
    picture_is_printed = destination.stream() == StandardStream::output;
    if (picture_is_printed && options.json)
      throw InputError("the picture and the JSON cannot both go to standard output");
    FileClaims claims;
    claims.write("--image", destination);
    claims.print();
    claims.remove_leftovers();
    image.emplace(destination);
  }
  const DeviceInfo device = open_chosen(options);
  Progress progress(options.quiet);
  Request request = options.request;
  request.picture = image.has_value();
  request.progress = progress.listener();
  const BaselineRow row = solve(problem, device, request);
  progress.finish();

  if (!picture_is_printed)
    print(options.json ? json_text(baseline_json(device, row)) : baseline_text(device, row));
  require_passed(row, device.device);
  if (image) {
    image->write(row.result.picture);
    image->commit();
    if (!options.quiet) note(fmt::format("The picture in '{}' is in PPM format.", options.image));
  }
  return Exit::done;
}

Exit run_sweep(const Problem& problem, const BaselineOptions& options) {
  if (options.request.size != 0) throw InputError("--sweep chooses its own sizes: leave out --size");
  const DeviceInfo device = open_chosen(options);
  const u64 last = std::clamp(baselines::largest_array(device), kFirstOfSweep, kLastOfSweep);
  BaselineTable results(device, options.json);
  for (u64 size = kFirstOfSweep; size <= last; size *= 2) results.add(solve(problem, device, {.size = size}));
  if (last < kLastOfSweep && !options.quiet) note("Larger arrays do not fit in the free memory.");
  return results.finish();
}

Exit run_all(const BaselineOptions& options) {
  const DeviceInfo device = open_chosen(options);
  Progress progress(options.quiet);
  Request request = options.request;
  request.progress = progress.listener();  // the plate is nearly all of the work
  BaselineTable results(device, options.json);
  for (const Problem& problem : kProblems) {
    BaselineRow row = solve(problem, device, request);
    const BaselineRow on_cpu =
        device.device.kind == DeviceKind::cpu ? row : solve(problem, describe_host(), request);
    row.result.passed = row.result.passed && on_cpu.result.passed;
    row.cpu_seconds = on_cpu.result.seconds.total();
    results.add(row);
  }
  progress.update("engine", 1);
  results.add(engine_row(device.device));
  progress.finish();
  return results.finish();
}

Option seed_option(u64& seed) {
  return {"--seed", "S", "Repeat the run that had this seed (default: a new one)",
          [&seed](const std::string& text) { seed = text == "0" ? 0 : parse_count(text); }};
}

Option tolerance_option(double& tolerance) {
  return {"--tolerance", "T",
          fmt::format("Stop when no cell changes by T degrees in a step (default: {})", tolerance),
          [&tolerance](const std::string& text) {
            const char* end = text.data() + text.size();
            const auto [stop, error] = std::from_chars(text.data(), end, tolerance);
            if (error != std::errc{} || stop != end || !std::isfinite(tolerance) || tolerance <= 0) {
              throw InputError(fmt::format("'{}' is not a positive number such as 0.001 or 1e-6", text));
            }
          }};
}

void add_common_options(Command& command, BaselineOptions& options) {
  command.options.push_back(device_option(options.device));
  command.options.push_back(json_flag(options.json));
  command.options.push_back(quiet_flag(options.quiet));
}

Command problem_command(const Problem& problem) {
  const auto options = std::make_shared<BaselineOptions>();
  const std::string size_help =
      fmt::format("{} (default: {})", problem.size_means, count_text(problem.default_size));
  Command command{
      .name = std::string(problem.name),
      .summary = std::string(problem.summary),
      .options = {count_option("--size", "N", size_help, options->request.size)},
      .action = [&problem, options] { return (options->sweep ? run_sweep : run_one)(problem, *options); }};
  if (problem.solve == baselines::monte_carlo) command.options.push_back(seed_option(options->request.seed));
  if (problem.solve == baselines::array) {
    command.options.push_back(
        flag("--sweep", "Double the size from 2^24 to 2^29, as memory allows", options->sweep));
  }
  if (problem.solve == baselines::heat) {
    command.options.push_back(tolerance_option(options->request.tolerance));
    command.options.push_back(
        text_option("--image", "FILE", "Write a picture of the plate, as PPM", options->image));
  }
  add_common_options(command, *options);
  return command;
}

}  // namespace

Command baseline_command() {
  const auto options = std::make_shared<BaselineOptions>();
  Command command{.name = "baseline",
                  .summary = "Warm-up problems for learning GPU programming",
                  .examples = {"pidigits baseline    all of them, beside the CPU",
                               "pidigits baseline monte-carlo --size 1e9 --device opencl",
                               "pidigits baseline heat --image plate.ppm"},
                  .action = [options] { return run_all(*options); }};
  add_common_options(command, *options);
  for (const Problem& problem : kProblems) command.subcommands.push_back(problem_command(problem));
  return command;
}

}  // namespace pidigits::cli
