// pidigits read: a range of a file's digits, or all of them in another format.
#include <fmt/format.h>

#include <memory>

#include "cli/commands/advice.hpp"
#include "cli/commands/commands.hpp"
#include "cli/options/constant_options.hpp"
#include "cli/options/format_options.hpp"
#include "cli/options/reading.hpp"
#include "cli/progress.hpp"
#include "commands/read/read.hpp"
#include "digits/ycd.hpp"
#include "output/digit_output.hpp"
#include "platform/error.hpp"

namespace pidigits::cli {
namespace {

struct ReadCommandOptions {
  std::vector<std::string> files;
  ReadOptions reading;
  ConstantOptions constant;
  u64 from = 0;
  u64 count = 0;
  FormatOptions format;
  std::string output;
  bool quiet = false;
};

void require_whole_number(const DigitFile& file, const Excerpt& excerpt) {
  if (file.first_place != 1) {
    throw InputError(
        fmt::format("a .ycd file starts at place 1, and {} at place {}", file.name, file.first_place));
  }
  if (excerpt.integer_part.empty()) {
    throw InputError(
        fmt::format("a .ycd header quotes the integer part, and {} has none: name the number with --constant",
                    file.name));
  }
}

Exit read_files(const ReadCommandOptions& options) {
  const DigitFormat format = options.format.chosen(options.output);
  const std::unique_ptr<const Constant> constant = options.constant.chosen();
  const DigitFile file = open_and_tell(options.files, options.reading, constant.get(), options.quiet);
  const PlaceRange range = part_of(file.range(), options.from, options.count, file.name + " holds places");
  const std::string integer_part = signed_integer_part(file, constant.get());
  const Excerpt excerpt{file.base, range.first, range.last, options.from == 0 && !integer_part.empty(),
                        integer_part};
  if (format.writer == ycd_writer) require_whole_number(file, excerpt);

  const DigitDestination destination(options.output, format, excerpt);
  FileClaims claims;
  for (const std::string& path : options.files) claims.read("the input", path);
  claims.read("--formula", options.constant.file());
  destination.claim(claims, "--output");
  claims.remove_leftovers();
  destination.first_file().require_room(destination.max_bytes(), range.count());
  Progress progress(options.quiet);
  FinishedFiles finished;
  DigitOutput output(destination, finished, progress.finisher());
  output.begin(integer_part);
  const auto take = [&](std::string_view digits) {
    output.write(digits);
    return true;
  };
  if (output.is_abridged()) {  // only the ends are shown
    constexpr u64 kEnd = kMaxOnTerminal / 2;
    read_places(file, {range.first, range.first + kEnd - 1}, take);
    read_places(file, {range.last - kEnd + 1, range.last}, take);
  } else {
    read_places(file, range, take, progress.listener());
  }
  output.finish();
  finished.commit();
  progress.finish();
  advise_on(output);
  return Exit::done;
}

}  // namespace

Command read_command() {
  const auto options = std::make_shared<ReadCommandOptions>();
  return {.name = "read",
          .summary = "Print a range of a file's digits, or convert the file",
          .examples = {"pidigits read pi.txt --from 762 --count 6", "pidigits read *.ycd -o pi.txt",
                       "pidigits read pi.txt --block-size 1e8 -o pi.ycd"},
          .options = {files_argument(options->files),
                      count_option("--from", "P", "Only places from P on, without the integer part",
                                   options->from),
                      count_option("--count", "C", "Only C places", options->count),
                      output_option(options->output), options->format.format_option(),
                      options->format.block_size_option(), options->constant.expression_option(),
                      options->constant.file_option(), starts_at_option(options->reading),
                      base_option(options->reading), unused_device_option(), quiet_flag(options->quiet)},
          .action = [options] { return read_files(*options); }};
}

}  // namespace pidigits::cli
