// pidigits search: where a string stands in a constant.
#include "commands/search/search.hpp"

#include <fmt/format.h>

#include <iterator>
#include <memory>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/constant_options.hpp"
#include "cli/output.hpp"
#include "cli/progress.hpp"
#include "cli/reading.hpp"
#include "cli/units.hpp"
#include "commands/verify/start.hpp"
#include "platform/error.hpp"

namespace pidigits::cli {
namespace {

struct SearchOptions {
  std::string text;
  Job job;
  std::vector<std::string> files;
  ReadOptions reading;
  ConstantOptions constant;
  bool hex = false;
  bool all = false;
  bool quiet = false;
};

// Prints places a line each, many lines at a time.
class Places {
 public:
  explicit Places(Progress& progress) : progress_(progress) {}

  void add(u64 place) {
    fmt::format_to(std::back_inserter(lines_), "{}\n", place);
    ++count_;
    if (lines_.size() >= 1 << 16) flush();
  }

  void flush() {
    progress_.finish();
    print(lines_);
    lines_.clear();
  }

  u64 count() const { return count_; }

 private:
  Progress& progress_;
  std::string lines_;
  u64 count_ = 0;
};

ReadOptions checked_reading(const SearchOptions& options) {
  if ((options.job.digits == 0) == options.files.empty()) {
    throw InputError("say where to search, with either --digits N or --file FILE");
  }
  if (options.hex && options.reading.base == 10) throw InputError("--hex contradicts --base 10");
  if (options.files.empty() && options.reading.starts_at != 0) throw InputError("--starts-at needs --file");
  return {options.hex ? 16 : options.reading.base, options.reading.starts_at};
}

Exit search_digits(const SearchOptions& options) {
  const ReadOptions reading = checked_reading(options);
  const std::unique_ptr<const Constant> constant = options.constant.chosen();
  Job job = options.job;
  job.constant = constant.get();
  std::optional<DigitFile> file;
  if (!options.files.empty())
    file = open_and_tell(options.files, expecting(job.constant, reading), options.quiet);
  if (reading.base != 0) job.base = reading.base;
  const std::string pattern = parse_pattern(options.text, file ? file->base : job.base);

  Progress progress(options.quiet);
  Places places(progress);
  const MatchListener listener = [&](u64 place) {
    places.add(place);
    return options.all;
  };
  if (file) {
    search(*file, pattern, listener, progress.listener(), job.constant);
  } else if (options.all) {
    search(job, pattern, listener, progress.listener());
  } else if (const std::optional<u64> first = find_first(job, pattern, progress.listener())) {
    places.add(*first);
  }
  places.flush();

  if (!options.quiet && (options.all || places.count() == 0)) {
    note(fmt::format("{} occurs {} time{} in places {} to {}.", pattern, count_text(places.count()),
                     places.count() == 1 ? "" : "s", count_text(file ? file->first_place : 1),
                     count_text(file ? file->last_place() : job.digits)));
  }
  return places.count() != 0 ? Exit::done : Exit::wrong;
}

}  // namespace

Command search_command() {
  const auto options = std::make_shared<SearchOptions>();
  Job& job = options->job;
  return {
      .name = "search",
      .summary = "Find the place where a string of digits starts",
      .examples = {"pidigits search 14.03.1879 --digits 2e8", "pidigits search 999999 --file pi.txt --all",
                   "pidigits search c0ffee --hex --digits 1e8"},
      .options = {required(text_option("STRING", "STRING", "Digits; spaces and . , - / : _ are ignored",
                                       options->text)),
                  count_option("--digits", "N", "Compute N places and search those", job.digits),
                  text_list_option("--file", "FILE", "Search files instead, read as verify reads them",
                                   options->files),
                  options->constant.expression_option(), options->constant.file_option(),
                  flag("--all", "Print every place, not only the first", options->all),
                  flag("--hex", "The same as --base 16", options->hex), base_option(options->reading),
                  starts_at_option(options->reading), device_option(job.device), threads_option(job.threads),
                  quiet_flag(options->quiet)},
      .action = [options] { return search_digits(*options); }};
}

}  // namespace pidigits::cli
