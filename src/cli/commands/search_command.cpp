// pidigits search: where a string stands in a constant.
#include "commands/search/search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>

#include "cli/commands/commands.hpp"
#include "cli/commands/match_printer.hpp"
#include "cli/console.hpp"
#include "cli/options/constant_options.hpp"
#include "cli/options/reading.hpp"
#include "cli/progress.hpp"
#include "commands/search/string_list.hpp"
#include "output/file_claims.hpp"
#include "platform/error.hpp"
#include "platform/paths.hpp"
#include "report/units.hpp"

namespace pidigits::cli {
namespace {

struct SearchOptions {
  std::string text;
  std::string list;
  Job job;
  std::vector<std::string> files;
  std::vector<std::string> bare_files;  // named without --file
  ReadOptions reading;
  ConstantOptions constant;
  bool hex = false;
  bool all = false;
  bool json = false;
  bool quiet = false;
};

// With --strings there is no STRING, so the first bare argument is a file too.
SearchOptions with_files_gathered(SearchOptions options) {
  if (!options.files.empty()) {
    if (!options.bare_files.empty()) throw InputError("name all the files after --file, or none");
    return options;
  }
  options.files = options.bare_files;
  if (!options.list.empty() && !options.text.empty()) {
    const std::vector<std::string> first = expand_wildcards(std::exchange(options.text, ""));
    options.files.insert(options.files.begin(), first.begin(), first.end());
  }
  return options;
}

void require_strings(const SearchOptions& options) {
  if (options.text.empty() == options.list.empty()) {
    throw InputError("say what to search for, with either a STRING or --strings FILE");
  }
  if (options.all && !options.list.empty())
    throw InputError("--all is for one string: --strings finds the first place of each");
  if (options.list == "-" && std::ranges::count(options.files, "-") != 0)
    throw InputError("standard input is named twice");
}

ReadOptions checked_reading(const SearchOptions& options) {
  if ((options.job.digits == 0) == options.files.empty()) {
    throw InputError("say where to search, with either --digits N or a FILE");
  }
  if (options.hex && options.reading.base == 10) throw InputError("--hex contradicts --base 10");
  if (options.files.empty() && options.reading.starts_at != 0) throw InputError("--starts-at needs a FILE");
  return {options.hex ? 16 : options.reading.base, options.reading.starts_at};
}

// These two return what is left to tell a person, if anything.
std::string search_string(const SearchOptions& options, int base, DigitSearch& search,
                          MatchPrinter& printer) {
  const std::string pattern = parse_pattern(options.text, base);
  if (options.all) {
    search.find_all(pattern, [&](const Match& match) {
      printer.add_match(options.text, pattern, match);
      return true;
    });
    if (printer.found() == 0) printer.add_match(options.text, pattern, std::nullopt);
  } else {
    printer.add_match(options.text, pattern, search.find_first(pattern));
    if (printer.found() != 0) return "";
  }
  return fmt::format("{} occurs {} time{}", pattern, count_text(printer.found()),
                     printer.found() == 1 ? "" : "s");
}

std::string search_list(const StringList& list, int base, DigitSearch& search, MatchPrinter& printer) {
  const FirstPlaces places = search.find_each(list.patterns(base));
  for (std::size_t i = 0; i < places.size(); ++i) printer.add_row(list.strings()[i], places[i]);
  return fmt::format("Found {} of {} string{}", count_text(printer.found()), count_text(places.size()),
                     places.size() == 1 ? "" : "s");
}

Exit search_digits(const SearchOptions& options) {
  require_strings(options);
  const ReadOptions reading = checked_reading(options);
  const std::unique_ptr<const Constant> constant = options.constant.chosen();
  Job job = options.job;
  job.constant = constant.get();
  refuse_printing_into("--strings", options.list);
  std::optional<StringList> list;
  if (!options.list.empty()) list.emplace(options.list);
  std::optional<DigitFile> file;
  if (!options.files.empty()) file = open_and_tell(options.files, reading, job.constant, options.quiet);
  if (reading.base != 0) job.base = reading.base;
  const int base = file ? file->base : job.base;

  Progress progress(options.quiet);
  DigitSearch search = file ? DigitSearch(*file, progress.listener()) : DigitSearch(job, progress.listener());
  MatchPrinter printer(progress, options.json);
  const std::string outcome =
      list ? search_list(*list, base, search, printer) : search_string(options, base, search, printer);
  printer.finish();
  if (!options.quiet && !outcome.empty()) {
    note(fmt::format("{} in places {} to {}.", outcome, count_text(search.range().first),
                     count_text(search.range().last)));
  }
  return printer.found() != 0 ? Exit::done : Exit::wrong;
}

}  // namespace

Command search_command() {
  const auto options = std::make_shared<SearchOptions>();
  Job& job = options->job;
  return {
      .name = "search",
      .summary = "Find the place where a string of digits starts",
      .examples = {"pidigits search 14.03.1879 --digits 2e8", "pidigits search 999999 pi.txt --all",
                   "pidigits search c0ffee --hex --digits 1e8", "pidigits search --strings dates.txt pi.txt"},
      .options = {text_option("STRING", "STRING", "Digits; spaces and . , - / : _ are ignored",
                              options->text),
                  input_list_option("FILE", "The files to search, read as verify reads them",
                                    options->bare_files),
                  input_option("--strings", "Find the first place of each string in FILE, one a line",
                               options->list),
                  count_option("--digits", "N", "Compute N places and search those instead", job.digits),
                  input_list_option("--file", "The same as FILE", options->files),
                  options->constant.expression_option(), options->constant.file_option(),
                  flag("--all", "Print every place, not only the first", options->all),
                  flag("--hex", "The same as --base 16", options->hex), base_option(options->reading),
                  starts_at_option(options->reading), device_option(job.device), threads_option(job.threads),
                  json_flag(options->json), quiet_flag(options->quiet)},
      .action = [options] { return search_digits(with_files_gathered(*options)); }};
}

}  // namespace pidigits::cli
