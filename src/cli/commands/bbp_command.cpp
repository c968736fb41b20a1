// pidigits bbp: hex digits from any place.
#include <fmt/format.h>

#include <memory>

#include "cli/commands/advice.hpp"
#include "cli/commands/commands.hpp"
#include "cli/console.hpp"
#include "cli/options/checkpointing.hpp"
#include "cli/progress.hpp"
#include "commands/benchmark/measure.hpp"
#include "digits/ycd.hpp"
#include "engine/far_bbp.hpp"
#include "engine/team.hpp"
#include "output/digit_output.hpp"
#include "output/output.hpp"
#include "platform/threads.hpp"
#include "report/json.hpp"
#include "report/report.hpp"
#include "report/units.hpp"

namespace pidigits::cli {
namespace {

struct BbpOptions {
  u64 from = 0;
  u64 count = 16;
  Job job;  // only its device, threads and team
  std::string output;
  Checkpointing checkpointing;
  bool json = false;
  bool quiet = false;
};

void deliver_digits(const BbpOptions& options, const Job& job, const DigitDestination& destination) {
  Progress progress(options.quiet);
  FinishedFiles finished;
  std::optional<Output> json_output;
  std::optional<DigitOutput> digit_output;
  if (options.json) {
    json_output.emplace(destination.first_file());
  } else {
    // mpirun gives each rank a terminal, wherever its own output goes.
    digit_output.emplace(destination, finished, job.team == nullptr ? progress.finisher() : nullptr);
  }
  const DeviceInfo device =
      job.team != nullptr
          ? job.team->start(job)
          : open_fastest_device(job.device, bbp_core_seconds(options.from, options.count), job.threads);
  std::string digits;
  const double seconds = bench::seconds_of([&] {
    digits = far_bbp_digits(job, device.device, options.from, options.count,
                            [&](double done) { progress.update("bbp", done); });
  });
  progress.finish();
  const bool resumed = job.checkpoints != nullptr && job.checkpoints->resumed();

  if (json_output) {
    json_output->write(json_text({{"from", options.from},
                                  {"digits", digits},
                                  {"seconds", seconds},
                                  {"device", device_json(device)},
                                  {"resumed", resumed}}));
    json_output->finish(finished);
  } else if (digit_output) {
    digit_output->begin("3");
    digit_output->write(digits);
    digit_output->finish();
  }
  finished.commit();
  if (!options.quiet) {
    note(fmt::format("Hex places {} to {}{} {} on {}.", count_text(options.from),
                     count_text(options.from + options.count - 1),
                     resumed ? ", resumed from a checkpoint: the rest took" : " in", duration_text(seconds),
                     device_text(job, device, thread_count(job.threads))));
  }
  if (digit_output) advise_on(*digit_output);
}

Exit run_bbp(const BbpOptions& options) {
  require_bbp_range(options.from, options.count);
  const DigitFormat format = options.json ? DigitFormat{} : DigitFormat::for_name(options.output);
  const Excerpt excerpt{16, options.from, options.from + options.count - 1, format.writer == ycd_writer};
  const DigitDestination destination(options.output, format, excerpt, options.checkpointing.folder());
  FileClaims claims(options.checkpointing.folder());
  destination.claim(claims, "--output");
  claims.remove_leftovers();
  destination.first_file().require_room(destination.max_bytes(), options.count);
  const JobName name = JobName::of_bbp(options.from, options.count);
  options.checkpointing.around(name, max_checkpoint_bytes(name), options.quiet,
                               [&](CheckpointFolder* folder) {
                                 Job job = options.job;
                                 job.checkpoints = folder;
                                 deliver_digits(options, job, destination);
                               });
  return Exit::done;
}

}  // namespace

Command bbp_command(Team* team) {
  const auto options = std::make_shared<BbpOptions>();
  options->job.team = team;
  return {
      .name = "bbp",
      .summary = "Hex digits from any place, without the digits before them",
      .examples = {"pidigits bbp --from 1e9", "pidigits bbp --from 1 --count 100k -o hex.txt"},
      .options = {required(count_option("--from", "P", "The first place, up to 1e15 (1 is the 2 of 3.243f)",
                                        options->from)),
                  count_option("--count", "C", "How many digits (default: 16)", options->count),
                  output_option(options->output), device_option(options->job.device),
                  threads_option(options->job.threads), options->checkpointing.folder_option(),
                  options->checkpointing.interval_option(), json_flag(options->json),
                  quiet_flag(options->quiet)},
      .action = [options] { return run_bbp(*options); }};
}

}  // namespace pidigits::cli
