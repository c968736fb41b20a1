// pidigits continued-fraction: a constant's terms, one a line.
#include <fmt/format.h>

#include "cli/commands/commands.hpp"
#include "cli/console.hpp"
#include "cli/options/constant_options.hpp"
#include "cli/progress.hpp"
#include "commands/fraction/continued_fraction.hpp"
#include "output/file_claims.hpp"
#include "output/output.hpp"
#include "platform/stopwatch.hpp"
#include "report/units.hpp"

namespace pidigits::cli {
namespace {

struct FractionOptions {
  u64 count = 0;
  ConstantOptions constant;
  Job job;
  std::string output;
  bool quiet = false;
};

void write_terms(Output& output, const FractionTerms& terms) {
  constexpr std::size_t kPieceBytes = 1 << 20;
  std::string text;
  terms.for_each([&]<class Term>(const Term& term) {
    if constexpr (std::integral<Term>) {
      const fmt::format_int digits(term);
      text.append(digits.data(), digits.size());
    } else {
      text += term.get_str();
    }
    text += '\n';
    if (text.size() >= kPieceBytes) output.write(std::exchange(text, {}));
  });
  output.write(text);
}

Exit print_fraction(const FractionOptions& options) {
  const std::unique_ptr<const Constant> constant = options.constant.chosen();
  Job job = options.job;
  job.constant = constant.get();
  const Destination destination(options.output);
  FileClaims claims;
  claims.read("--formula", options.constant.file());
  claims.write_text("--output", destination);
  claims.remove_leftovers();
  Output output(destination);

  Stopwatch stopwatch;
  Progress progress(options.quiet);
  const auto [terms, device] = continued_fraction(options.count, job, progress.listener());
  progress.finish();
  write_terms(output, terms);
  output.commit();
  if (options.quiet) return Exit::done;
  note(fmt::format("{} terms of {}{}, proven and checked, in {} on {} ({}).", count_text(terms.size()),
                   constant_of(job).name, terms.size() < options.count ? ", which has no more" : "",
                   duration_text(stopwatch.lap()), device.name, device_id(device.device)));
  return Exit::done;
}

}  // namespace

Command fraction_command() {
  const auto options = std::make_shared<FractionOptions>();
  return {.name = "continued-fraction",
          .summary = "Print the first terms of a constant's continued fraction, one a line",
          .examples = {"pidigits continued-fraction 5",
                       "pidigits continued-fraction 1m --constant \"cbrt(2)\" -o terms.txt"},
          .options = {required(count_option("N", "N", "The number of terms, of which the first is the floor",
                                            options->count)),
                      options->constant.expression_option(), options->constant.file_option(),
                      output_option(options->output), device_option(options->job.device),
                      threads_option(options->job.threads), quiet_flag(options->quiet)},
          .action = [options] { return print_fraction(*options); }};
}

}  // namespace pidigits::cli
