// pidigits stats: counts, runs and hashes of a file's digits.
#include <fmt/format.h>

#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/console.hpp"
#include "cli/options/constant_options.hpp"
#include "cli/options/reading.hpp"
#include "cli/progress.hpp"
#include "commands/read/read.hpp"
#include "commands/stats/statistics.hpp"
#include "report/json.hpp"
#include "report/units.hpp"

namespace pidigits::cli {
namespace {

struct StatsOptions {
  std::vector<std::string> files;
  ReadOptions reading;
  ConstantOptions constant;
  bool json = false;
  bool quiet = false;
};

std::string statistics_text(const DigitFile& file, const Statistics& statistics, bool has_integer_part) {
  std::string text = fmt::format("{} {} place{}", count_text(file.places),
                                 file.base == 16 ? "hex" : "decimal", file.places == 1 ? "" : "s");
  if (file.first_place != 1) text += " from place " + count_text(file.first_place);
  constexpr std::string_view kRow = "\n{:>5}  {:>15}  {:>11}  {:>15}";
  text += fmt::format(kRow, "digit", "count", "longest run", "at place");
  for (int digit = 0; digit < file.base; ++digit) {
    const auto [length, place] = statistics.longest_runs[digit];
    text += fmt::format(kRow, "0123456789abcdef"[digit], count_text(statistics.digit_counts[digit]),
                        count_text(length), length == 0 ? "none" : count_text(place));
  }
  return text +
         fmt::format("\nchi-square  {:.3f}, with {} degrees of freedom\ndigit hash  {}{}\nSHA-256     {}\n",
                     statistics.chi_square, file.base - 1, statistics.digit_hash,
                     has_integer_part ? "" : ", without an integer part", statistics.sha256);
}

Json statistics_json(const DigitFile& file, const Statistics& statistics) {
  std::vector<Json> runs;
  runs.reserve(statistics.longest_runs.size());
  for (const auto [length, place] : statistics.longest_runs) {
    runs.push_back(Json::object({{"length", length}, {"place", length == 0 ? Json() : Json(place)}}));
  }
  return Json::object({{"base", file.base},
                       {"places", file.places},
                       {"digit_counts", statistics.digit_counts},
                       {"digit_hash", std::to_string(statistics.digit_hash)},
                       {"sha256", statistics.sha256},
                       {"chi_square", statistics.chi_square},
                       {"longest_runs", runs}});
}

Exit print_statistics(const StatsOptions& options) {
  const std::unique_ptr<const Constant> constant = options.constant.chosen();
  const DigitFile file = open_and_tell(options.files, options.reading, constant.get(), options.quiet);
  const std::string integer_part = signed_integer_part(file, constant.get());
  Progress progress(options.quiet);
  const Statistics statistics = statistics_of(file, integer_part, progress.listener());
  progress.finish();
  print(options.json ? json_text(statistics_json(file, statistics))
                     : statistics_text(file, statistics, !integer_part.empty()));
  return Exit::done;
}

}  // namespace

Command stats_command() {
  const auto options = std::make_shared<StatsOptions>();
  return {.name = "stats",
          .summary = "Count a file's digits, and give their longest runs and hashes",
          .examples = {"pidigits stats pi.txt", "pidigits stats *.ycd --json"},
          .options = {files_argument(options->files), options->constant.expression_option(),
                      options->constant.file_option(), starts_at_option(options->reading),
                      base_option(options->reading), unused_device_option(), json_flag(options->json),
                      quiet_flag(options->quiet)},
          .action = [options] { return print_statistics(*options); }};
}

}  // namespace pidigits::cli
