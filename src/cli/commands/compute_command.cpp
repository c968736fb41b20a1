// pidigits N: the digits of pi, or of another constant.
#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <memory>
#include <optional>

#include "cli/commands/advice.hpp"
#include "cli/commands/commands.hpp"
#include "cli/console.hpp"
#include "cli/options/checkpointing.hpp"
#include "cli/options/constant_options.hpp"
#include "cli/options/format_options.hpp"
#include "cli/options/multiplier_option.hpp"
#include "cli/options/swap_options.hpp"
#include "cli/options/units.hpp"
#include "cli/progress.hpp"
#include "digits/writer.hpp"
#include "engine/significant.hpp"
#include "engine/team.hpp"
#include "output/digit_output.hpp"
#include "output/output.hpp"
#include "platform/error.hpp"
#include "platform/host.hpp"
#include "platform/process.hpp"
#include "platform/stopwatch.hpp"
#include "report/profile_report.hpp"
#include "report/report.hpp"

namespace pidigits::cli {
namespace {

struct ComputeOptions {
  Job job;
  std::optional<u64> digits;
  ConstantOptions constant;
  std::optional<Algorithm> algorithm;
  u64 from = 0;
  FormatOptions format;
  std::string output;
  std::string hex_output;
  std::string report;
  Checkpointing checkpointing;
  SwapOptions swap;
  bool dry_run = false;
  bool hex = false;
  int base = 0;  // not given
  bool significant = false;
  bool no_verify = false;
  bool profile = false;
  bool quiet = false;
};

bool can_round(const ComputeOptions& options, const Job& job) {
  return job.base == 10 && !job.with_hex && options.format.chosen(options.output).writer == plain_writer;
}

Job job_of(const ComputeOptions& options) {
  Job job = options.job;
  if (!options.digits) throw InputError("say how many digits, as in 'pidigits 1000' (see --help)");
  if (options.digits == 0 && (!options.constant.is_given() || options.significant))
    throw InputError("'0' places are for the integer part of a --constant or a --formula");
  job.digits = *options.digits - (options.significant ? 1 : 0);
  if (options.from > job.digits) {
    throw InputError(fmt::format("--from {} is past the last place, {}", options.from, job.digits));
  }
  if (options.hex && options.base == 10) throw InputError("--hex and --base 10 contradict each other");
  job.base = options.hex || options.base == 16 ? 16 : 10;
  job.with_hex = !options.hex_output.empty();
  if (job.with_hex && job.base == 16)
    throw InputError("--hex-output goes beside decimals: leave out --hex and --base 16");
  if (job.with_hex && hex_places(job.digits) == 0)
    throw InputError("--hex-output needs at least 2 decimal places");
  if (job.round && !can_round(options, job))
    throw InputError(
        "--round is for decimals in the plain format: hex, grouped and .ycd digits are truncated");
  if (options.significant && (!can_round(options, job) || options.from != 0))
    throw InputError("--significant is for decimals in the plain format, without --from");
  if (job.digits == 0 && options.format.chosen(options.output).writer != plain_writer)
    throw InputError("an integer part alone is written in the plain format");
  if (options.no_verify && job.second_formula)
    throw InputError("--no-verify and --second-formula contradict each other");
  job.verify = !options.no_verify;
  job.algorithm = options.algorithm.value_or(job.algorithm);
  return job;
}

// The integer part is not known yet, so the longest that it may be stands in.
Excerpt excerpt_of(const Job& job, int base, u64 from, u64 last) {
  Excerpt excerpt{base, std::max<u64>(from, 1), last, from == 0};
  if (job.constant != nullptr) excerpt.integer_part.assign(job.constant->integer_length(base), '0');
  return excerpt;
}

// Where the digits and the report go, and what can be found wrong with that before any is opened. What a
// killed run has left of them is removed first, as it takes their room.
struct Destinations {
  DigitDestination digits;
  std::optional<DigitDestination> hex;
  std::optional<Destination> report;

  Destinations(const ComputeOptions& options, const Job& job)
      : digits(options.output, options.format.chosen(options.output),
               excerpt_of(job, job.base, options.from, job.digits), options.checkpointing.folder()) {
    if (job.with_hex) {
      hex.emplace(options.hex_output, options.format.chosen_for_hex(options.hex_output),
                  excerpt_of(job, 16, 0, hex_places(job.digits)), options.checkpointing.folder());
    }
    if (!options.report.empty()) report.emplace(options.report, options.checkpointing.folder());
    claim_files(options);
    // The digits of a dry run would go elsewhere than its plan.
    if (!options.dry_run || !options.output.empty())
      digits.first_file().require_room(room_needed(digits), digits.excerpt().count());
    if (hex) hex->first_file().require_room(room_needed(*hex), job.digits);
  }

  void claim_files(const ComputeOptions& options) const {
    FileClaims claims(options.checkpointing.folder());
    claims.read("--formula", options.constant.file());
    digits.claim(claims, "--output");
    if (hex) hex->claim(claims, "--hex-output");
    if (report) claims.write_text("--report", *report);
    if (options.dry_run) {
      claims.print();
    } else {
      claims.remove_leftovers();
    }
  }

  u64 digit_bytes() const { return digits.max_bytes() + (hex ? hex->max_bytes() : 0); }

  u64 room_needed(const DigitDestination& one) const {
    return hex && hex->first_file().shares_disk(digits.first_file()) ? digit_bytes() : one.max_bytes();
  }
};

void write_report(std::optional<Output>& file, const Json& report) {
  if (!file) return;
  file->write(json_text(report));
  file->commit();
}

void print_plan(const ComputeOptions& options, const Job& job, const Destinations& destinations) {
  std::optional<Output> report_file(destinations.report);
  const Report plan = dry_run(job);
  warn_if_device_lacks(job.multiplier, plan.device);
  const DiskBytes disk{destinations.digit_bytes(),
                       job.checkpoints != nullptr ? max_checkpoint_bytes(job) : 0};
  if (options.report != "-") print(plan_text(job, plan, disk));
  write_report(report_file, plan_json(job, plan, disk));
}

// The stopwatch has run since before the checkpoints were opened.
void deliver(const ComputeOptions& options, const Job& job, const Destinations& destinations,
             Stopwatch& stopwatch) {
  Progress progress(options.quiet);
  FinishedFiles finished;
  // mpirun gives each rank a terminal, wherever its own output goes.
  const std::function<void()> before_terminal = job.team == nullptr ? progress.finisher() : nullptr;
  DigitOutput output(destinations.digits, finished, before_terminal);
  std::optional<DigitOutput> hex;
  if (destinations.hex) hex.emplace(*destinations.hex, finished, before_terminal);
  std::optional<Output> report_file(destinations.report);

  const DigitSink take_places =
      from_place(destinations.digits.excerpt().first, [&](std::string_view digits) { output.write(digits); });
  const auto planned = [&](const Report& plan) { warn_if_device_lacks(job.multiplier, plan.device); };
  const auto begin = [&](std::string_view integer_part) { output.begin(integer_part, job.exponent); };
  const HexSinks hex_sinks{[&](std::string_view integer_part) { hex->begin(integer_part); },
                           [&](std::string_view digits) { hex->write(digits); }};
  if (options.profile) start_profile();
  Report report = run(job, take_places, progress.listener(), planned, begin, hex_sinks);
  output.finish();
  if (hex) hex->finish();
  finished.commit();
  // Opening the checkpoints and closing the file.
  const double total = stopwatch.lap();
  report.seconds.output += total - std::exchange(report.seconds.total, total);
  progress.finish();
  if (report_file) {
    Invocation invocation{command_line(), output.files()};
    if (hex) std::ranges::move(hex->files(), std::back_inserter(invocation.files));
    write_report(report_file, report_json(job, report, invocation));
  }
  if (!options.quiet) note(summary_text(job, report));
  if (options.profile) note(profile_text(finish_profile()));
  advise_on(output);
  if (hex) advise_on(*hex);
}

Exit compute(const ComputeOptions& options, Job job) try {
  return_freed_memory();
  const std::unique_ptr<const Constant> constant = options.constant.chosen();
  job.constant = constant.get();
  if (constant && options.algorithm) throw InputError("--algorithm is for pi alone");
  std::optional<ScientificForm> scientific;
  if (options.significant) {
    if (constant) job.constant = &scientific.emplace(scientific_form(*constant)).significand;
    job.exponent = scientific ? scientific->exponent : 0;
  }
  if (job.digits == 0) job.constant = &constant_of(job);
  const Destinations destinations(options, job);
  std::vector<DiskClaim> claims{{destinations.digits.first_file().path(), destinations.digits.max_bytes()},
                                {options.checkpointing.folder(), max_checkpoint_bytes(job)}};
  if (destinations.hex)
    claims.push_back({destinations.hex->first_file().path(), destinations.hex->max_bytes()});
  const std::optional<Swap> swap = options.swap.chosen(claims, options.dry_run);
  if (swap) job.swap = &*swap;

  if (options.dry_run) {
    options.checkpointing.around_plan(name_of(job), max_checkpoint_bytes(job), [&](CheckpointFolder* folder) {
      job.checkpoints = folder;
      print_plan(options, job, destinations);
    });
  } else {
    Stopwatch stopwatch;
    options.checkpointing.around(name_of(job), max_checkpoint_bytes(job), options.quiet,
                                 [&](CheckpointFolder* folder) {
                                   job.checkpoints = folder;
                                   deliver(options, job, destinations, stopwatch);
                                 });
  }
  return Exit::done;
} catch (const BoundaryError& error) {
  if (job.round || !can_round(options, job)) throw;
  throw BoundaryError(fmt::format("{}. --round gives the nearest digits", error.what()));
}

Option digits_option(const std::string& names, const std::string& help, std::optional<u64>& digits) {
  return {names, "N", help, [&digits, positional = !names.starts_with('-')](const std::string& text) {
            if (digits) throw InputError(fmt::format("'{}' is a second count of digits", text));
            if (positional && text.find_first_of("0123456789") == std::string::npos) {
              throw InputError(fmt::format("'{}' is neither a command nor a count (see --help)", text));
            }
            digits = text == "0" ? 0 : parse_count(text);
          }};
}

Option algorithm_option(std::optional<Algorithm>& algorithm) {
  Choices<std::optional<Algorithm>> choices;
  for (const auto& [name, value] : algorithm_names()) choices.emplace_back(name, value);
  return choice_option("--algorithm", "The formula for pi (default: chudnovsky)", choices, algorithm);
}

Option budget_option(const std::string& name, const std::string& help, u64& bytes) {
  return {name, "SIZE", help, [&bytes](const std::string& text) { bytes = parse_size(text); }};
}

}  // namespace

Command compute_command(Team* team) {
  const auto options = std::make_shared<ComputeOptions>();
  Job& job = options->job;
  job.team = team;
  return {
      .name = "pidigits",
      .summary = "Checked digits of pi and other constants, on a GPU or a CPU.",
      .examples = {"pidigits 1000                     a thousand decimal places",
                   "pidigits 1e9 -o pi.txt            a billion, to a file",
                   "pidigits 767 --from 762           places 762 to 767: the six nines",
                   "pidigits 1m --hex -o pi.hex       a million hex places",
                   "pidigits 1m --constant \"zeta(3)\"  a million of another constant",
                   "pidigits devices                  how many digits this machine can do"},
      .options = {digits_option("N", "Places after the point: 1000, 1,000, 1e3, 10^3, 2^10, 500k, 10m, 2.5b",
                                options->digits),
                  digits_option("--digits", "The same, as an option", options->digits),
                  options->constant.expression_option(),
                  options->constant.file_option(),
                  output_option(options->output),
                  text_option("--hex-output", "FILE", "Also write the hex places that N decimals are worth",
                              options->hex_output),
                  choice_option("--base", "The base of the digits (default: 10)",
                                Choices<int>{{"10", 10}, {"16", 16}}, options->base),
                  flag("--hex", "The same as --base 16", options->hex),
                  flag("--round", "Round the last place to nearest, instead of truncating", job.round),
                  flag("--significant", "N counts significant digits: 5.0759e-435", options->significant),
                  count_option("--from", "P", "Only places P to N, without the integer part", options->from),
                  options->format.format_option(),
                  options->format.block_size_option(),
                  algorithm_option(options->algorithm),
                  multiplier_option(job.multiplier),
                  device_option(job.device),
                  threads_option(job.threads),
                  budget_option("--device-memory",
                                "The most to allocate on the device: 512MiB, 8G (default: what is free)",
                                job.device_memory),
                  budget_option("--host-memory", "The most to allocate on the host (default: what is free)",
                                job.host_memory),
                  options->swap.folder_option(),
                  options->swap.size_option(),
                  flag("--dry-run", "Only print the plan: device, memory, disk and a rough time",
                       options->dry_run),
                  options->checkpointing.folder_option(),
                  options->checkpointing.interval_option(),
                  text_option("--report", "FILE", "Write times, checks and statistics as JSON",
                              options->report),
                  flag("--profile", "Print each kernel's launches and time on stderr", options->profile),
                  flag("--second-formula", "Check by a whole second computation, as records ask",
                       job.second_formula),
                  flag("--no-verify", "Skip the checks", options->no_verify),
                  quiet_flag(options->quiet)},
      .action = [options] { return compute(*options, job_of(*options)); }};
}

}  // namespace pidigits::cli
