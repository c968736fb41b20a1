// pidigits stress: does this card, or this overclock, compute correctly under load?
#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/commands/stress_log.hpp"
#include "cli/console.hpp"
#include "cli/options/multiplier_option.hpp"
#include "cli/progress.hpp"
#include "commands/stress/together.hpp"
#include "output/file_claims.hpp"
#include "platform/error.hpp"
#include "platform/host.hpp"
#include "platform/signals.hpp"
#include "report/json.hpp"
#include "report/units.hpp"

namespace pidigits::cli {
namespace {

struct StressOptions {
  double seconds = 60;
  StressSettings settings;
  DeviceChoice device;
  bool all_cards = false;
  std::string log;
  bool json = false;
  bool quiet = false;
};

struct StressResult {
  std::vector<DeviceInfo> devices;
  std::vector<StressTally> tallies;  // one for each device
  bool interrupted = false;
};

std::string tally_text(const StressTally& tally) {
  const double rate = tally.digits == 0 ? 0 : static_cast<double>(tally.digits) / tally.seconds;
  return fmt::format("rounds {}, failures {}, {:.2f}m digits/s", count_text(tally.rounds),
                     count_text(tally.failures), rate / 1e6);
}

std::string stress_text(const StressResult& result) {
  std::string text;
  for (std::size_t i = 0; i < result.devices.size(); ++i) {
    const DeviceInfo& device = result.devices[i];
    text += fmt::format("{} ({}) for {}{}: {}\n", device.name, device_id(device.device),
                        duration_text(result.tallies[i].seconds),
                        result.interrupted ? ", then interrupted" : "", tally_text(result.tallies[i]));
  }
  return text;
}

Json stress_json(const StressResult& result) {
  std::vector<Json> devices;
  for (std::size_t i = 0; i < result.devices.size(); ++i) {
    devices.push_back(Json::object({{"id", device_id(result.devices[i].device)},
                                    {"name", result.devices[i].name},
                                    {"rounds", result.tallies[i].rounds},
                                    {"failures", result.tallies[i].failures}}));
  }
  const StressTally total = total_of(result.tallies);
  return Json::object({{"rounds", total.rounds},
                       {"failures", total.failures},
                       {"seconds", total.seconds},
                       {"device", device_json(result.devices.front())},
                       {"devices", devices},
                       {"interrupted", result.interrupted}});
}

std::vector<DeviceInfo> devices_to_stress(const StressOptions& options) {
  if (!options.all_cards) {
    // The work has no end, so "auto" is the GPU wherever there is one.
    return {open_fastest_device(options.device, std::numeric_limits<double>::infinity(),
                                options.settings.threads)};
  }
  if (options.device) throw InputError("--all-cards tests every card: leave out --device");
  // A card that cannot be opened is an error, since leaving it out would pass it untested.
  const Device any = *parse_device("gpu");
  std::vector<DeviceInfo> cards;
  for (const Device card : cards_named(any)) cards.push_back(open_device(card));
  if (cards.empty()) cards.push_back(open_device(any));  // which says why there is none
  return cards;
}

// Throws ResourceError where the largest job does not fit a device.
std::vector<std::vector<Job>> jobs_for(const std::vector<DeviceInfo>& devices, StressSettings settings) {
  // Every card may spill to the host's memory, so each gets a part, and one part is left to the system.
  if (devices.size() > 1) settings.host_memory = describe_host().free_memory / (devices.size() + 1);
  std::vector<std::vector<Job>> jobs;
  for (const DeviceInfo& device : devices) {
    dry_run(jobs.emplace_back(stress_jobs(device, settings)).front());
    warn_if_device_lacks(settings.multiplier, device);
  }
  return jobs;
}

void require_pass(const StressResult& result) {
  if (const StressTally total = total_of(result.tallies); total.failures > 0) {
    throw CheckError(fmt::format("the first failure was in {}", total.first_failure));
  }
  if (std::ranges::any_of(result.tallies, [](const StressTally& tally) { return tally.rounds == 0; })) {
    throw CheckError(fmt::format("no round finished{}: give a longer --duration or fewer --digits",
                                 result.tallies.size() > 1 ? " on some card" : ", so nothing was tested"));
  }
}

Exit run_stress(const StressOptions& options) {
  std::optional<Destination> log_destination;
  if (!options.log.empty()) {
    FileClaims claims;
    claims.write("--log", log_destination.emplace(options.log));
    claims.print();
    claims.remove_leftovers();
  }
  const bool log_is_output = log_destination && log_destination->stream() == StandardStream::output;
  if (log_is_output && options.json)
    throw InputError("the log and the JSON cannot both go to standard output");

  StressResult result{.devices = devices_to_stress(options), .tallies = {}};
  const std::vector<std::vector<Job>> jobs = jobs_for(result.devices, options.settings);
  std::optional<StressLog> log;  // only now, so that a mistaken command leaves the last log as it was
  if (log_destination) log.emplace(*log_destination);

  const GracefulStop stop;
  Progress progress(options.quiet);
  StressListener listener;
  listener.progress = [&](const StressTally& tally) {
    progress.update(tally_text(tally), tally.seconds / options.seconds);
  };
  listener.event = [](const std::string& text) { note(text); };
  if (log) listener.round = [&](const StressRound& round) { log->add(round); };
  listener.should_stop = [&] { return stop.requested(); };
  result.tallies = stress_together(jobs, options.seconds, listener);
  result.interrupted = stop.requested();
  progress.finish();
  if (log) log->close();

  if (std::string text = options.json ? json_text(stress_json(result)) : stress_text(result);
      !log_is_output) {
    print(text);
  } else if (!options.quiet) {
    text.pop_back();  // `note` ends the line itself
    note(text);
  }
  require_pass(result);
  if (log) log->require_whole();
  return Exit::done;
}

}  // namespace

Command stress_command() {
  const auto options = std::make_shared<StressOptions>();
  return {.name = "stress",
          .summary = "Test a card or an overclock with checked runs",
          .examples = {"pidigits stress --duration 10m --log rounds.csv",
                       "pidigits stress --device cuda:1 --digits 1e9 --json", "pidigits stress --all-cards"},
          .options = {duration_option("--duration", "How long: 90s, 10m, 2h (default: 1m)", options->seconds),
                      count_option("--digits", "N", "The largest round (default: suits the device)",
                                   options->settings.digits),
                      multiplier_option(options->settings.multiplier, "ntt and cufft in turn on a GPU"),
                      text_option("--log", "FILE",
                                  "Write each round as CSV, with temperature, power and clock", options->log),
                      device_option(options->device),
                      flag("--all-cards", "Test every card at the same time", options->all_cards),
                      threads_option(options->settings.threads), json_flag(options->json),
                      quiet_flag(options->quiet)},
          .action = [options] { return run_stress(*options); }};
}

}  // namespace pidigits::cli
