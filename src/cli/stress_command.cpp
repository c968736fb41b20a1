// pidigits stress: does this card, or this overclock, compute correctly under load?
#include <fmt/format.h>

#include <limits>
#include <memory>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/json.hpp"
#include "cli/output.hpp"
#include "cli/progress.hpp"
#include "cli/units.hpp"
#include "commands/stress/stress.hpp"
#include "platform/error.hpp"

namespace pidigits::cli {
namespace {

struct StressOptions {
  double seconds = 60;
  u64 digits = 0;
  DeviceChoice device;
  int threads = 0;
  bool json = false;
  bool quiet = false;
};

std::string tally_text(const StressTally& tally) {
  const double rate = tally.digits == 0 ? 0 : static_cast<double>(tally.digits) / tally.seconds;
  return fmt::format("rounds {}, failures {}, {:.2f}m digits/s", count_text(tally.rounds),
                     count_text(tally.failures), rate / 1e6);
}

Json to_json(const StressTally& tally, const DeviceInfo& device) {
  return Json::object({{"rounds", tally.rounds},
                       {"failures", tally.failures},
                       {"seconds", tally.seconds},
                       {"device", device_json(device)}});
}

Exit run_stress(const StressOptions& options) {
  // The work has no end, so "auto" is the GPU wherever there is one.
  const DeviceInfo device =
      open_fastest_device(options.device, std::numeric_limits<double>::infinity(), options.threads);
  Progress progress(options.quiet);
  const StressListener listener{.progress =
                                    [&](const StressTally& tally) {
                                      progress.update(tally_text(tally), tally.seconds / options.seconds);
                                    },
                                .event = [](const std::string& text) { note(text); }};
  const StressTally tally =
      stress(stress_jobs(device, options.digits, options.threads), options.seconds, listener);
  progress.finish();

  print(options.json ? to_json(tally, device).text()
                     : fmt::format("{} ({}) for {}: {}\n", device.name, device_id(device.device),
                                   duration_text(tally.seconds), tally_text(tally)));
  if (tally.failures > 0) throw CheckError(fmt::format("the first failure was in {}", tally.first_failure));
  if (tally.rounds == 0) {
    throw CheckError("no round finished, so nothing was tested: give a longer --duration or fewer --digits");
  }
  return Exit::done;
}

}  // namespace

Command stress_command() {
  const auto options = std::make_shared<StressOptions>();
  return {
      .name = "stress",
      .summary = "Test a card or an overclock with checked runs",
      .examples = {"pidigits stress --duration 10m", "pidigits stress --device cuda:1 --digits 1e9 --json"},
      .options = {duration_option("--duration", "How long: 90s, 10m, 2h (default: 1m)", options->seconds),
                  count_option("--digits", "N", "The largest round (default: suits the device)",
                               options->digits),
                  device_option(options->device), threads_option(options->threads), json_flag(options->json),
                  quiet_flag(options->quiet)},
      .action = [options] { return run_stress(*options); }};
}

}  // namespace pidigits::cli
