// pidigits bbp: hex digits from any place.
#include <fmt/format.h>

#include <memory>

#include "cli/checkpointing.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/json.hpp"
#include "cli/output.hpp"
#include "cli/progress.hpp"
#include "cli/report.hpp"
#include "cli/units.hpp"
#include "commands/benchmark/measure.hpp"
#include "digits/writer.hpp"
#include "engine/far_bbp.hpp"
#include "engine/team.hpp"
#include "platform/threads.hpp"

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

void deliver_digits(const BbpOptions& options, const Job& job, const Destination& destination) {
  Output output(destination);
  const DeviceInfo device =
      job.team != nullptr ? job.team->enlist(job, OpenCl::allowed)
                          : open_fastest_device(job.device, bbp_core_seconds(options.from, options.count),
                                                job.threads, OpenCl::allowed);
  std::string digits;
  Progress progress(options.quiet);
  const double seconds = bench::seconds_of([&] {
    digits = far_bbp_digits(job, device.device, options.from, options.count,
                            [&](double done) { progress.update("bbp", done); });
  });
  progress.finish();
  const bool resumed = job.checkpoints != nullptr && job.checkpoints->resumed();

  // mpirun gives each rank a terminal, wherever its own output goes.
  const bool abridged = !options.json && job.team == nullptr && output.is_terminal() &&
                        options.output.empty() && options.count > kMostOnTerminal;
  if (options.json) {
    output.write(Json::object({{"from", options.from},
                               {"digits", digits},
                               {"seconds", seconds},
                               {"device", device_json(device)},
                               {"resumed", resumed}})
                     .text());
  } else {
    const Excerpt excerpt{16, options.from, options.from + options.count - 1, false};
    const auto writer = (abridged ? abridged_writer : plain_writer)(
        excerpt, [&](std::string_view bytes) { output.write(bytes); });
    writer->write(digits);
    writer->finish();
  }
  output.commit(sync_for(job.checkpoints));
  if (!options.quiet) {
    note(fmt::format("Hex places {} to {}{} {} on {}.", count_text(options.from),
                     count_text(options.from + options.count - 1),
                     resumed ? ", resumed from a checkpoint: the rest took" : " in", duration_text(seconds),
                     device_text(job, device, thread_count(job.threads))));
  }
  if (abridged) note(kAbridgedHint);
}

Exit run_bbp(const BbpOptions& options) {
  require_bbp_range(options.from, options.count);
  const Destination destination(options.output, options.checkpointing.folder());
  destination.require_room(options.count + 1, options.count);
  warn_of_text_in_ycd(options.output, "bbp does not write those");
  const JobName name = JobName::of_bbp(options.from, options.count);
  options.checkpointing.around(name, most_checkpoint_bytes(name), options.quiet,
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
