#include "report/report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "engine/team.hpp"
#include "formula/constant.hpp"
#include "report/provenance.hpp"
#include "report/units.hpp"

namespace pidigits {
namespace {

constexpr int kSchema = 1;

template <class T>
std::string name_among(const NamedValues<T>& names, T value) {
  return std::ranges::find(names, value, &NamedValues<T>::value_type::second)->first;
}

std::string algorithm_name(const Job& job) {
  return constant_of(job).is_pi() ? name_among(algorithm_names(), job.algorithm) : "formula";
}

// Rounded down, as the progress bar's figure is.
int saved_percent(const Report& report) { return static_cast<int>(100 * report.saved_share); }

// "series 1.2 s, division 300 ms", without the parts that did not run.
std::string times_text(std::initializer_list<std::pair<const char*, double>> parts) {
  std::vector<std::string> texts;
  for (const auto& [name, seconds] : parts) {
    if (seconds >= 1e-6) texts.push_back(fmt::format("{} {}", name, duration_text(seconds)));
  }
  return fmt::format("{}", fmt::join(texts, ", "));
}

std::string row(const char* label, const std::string& value) {
  return fmt::format("\n  {:<8} {}", label, value);
}

std::string opening(const Job& job, const Report& report, const std::string& outcome) {
  const std::vector<std::string> sources = constant_of(job).primary.sources();
  return fmt::format("{} {} {} of {}{}", count_text(job.digits), job.base == 16 ? "hex" : "decimal",
                     job.digits == 1 ? "place" : "places", constant_of(job).name, outcome) +
         row("device", device_text(job, report.device, report.threads)) +
         row("method", fmt::format("{}, multiplying by {}", algorithm_name(job), report.multiplier)) +
         (sources.empty() ? "" : row("series", fmt::format("{}", fmt::join(sources, ", "))));
}

std::string memory_text(const Report& report, u64 on_device, u64 on_host) {
  if (report.device.device.kind == DeviceKind::cpu) return size_text(on_host);
  return fmt::format("{} on the device, {} on the host", size_text(on_device), size_text(on_host));
}

// What a plan and a report both begin with.
Json about_job(const Job& job, const Report& report) {
  return {{"schema", kSchema},
          {"version", PIDIGITS_VERSION},
          {"constant", constant_of(job).name},
          {"digits", job.digits},
          {"base", job.base},
          {"algorithm", algorithm_name(job)},
          {"series", constant_of(job).primary.sources()},
          {"multiply", report.multiplier},
          {"rounded", job.round},
          {"exponent", value_or_null(job.exponent)},
          {"device", device_json(report.device)}};
}

Json check_json(const PassedCheck& check) {
  Json json = {{"name", check.name}, {"passed", true}, {"compared", check.compared}};
  if (const std::optional<BbpComparison>& bbp = check.bbp) {
    json.update({{"place", bbp->place}, {"digits", bbp->bbp_digits}, {"value_digits", bbp->value_digits}});
  }
  return json;
}

Json ranks_json(const std::vector<RankReport>& ranks) {
  std::vector<Json> rows;
  rows.reserve(ranks.size());
  for (const auto& [device, device_peak, host_peak, work, sent] : ranks) {
    rows.push_back(Json::object({{"device", device_json(device)},
                                 {"device_peak", device_peak},
                                 {"host_peak", host_peak},
                                 {"work", work},
                                 {"sent", sent}}));
  }
  return rows;
}

void add_digit_summary(Json& json, const DigitSummary& digits) {
  json.update({{"truncation", "proven"},
               {"last_digits", digits.last_digits},
               {"digit_counts", digits.digit_counts},
               {"digit_hash", std::to_string(digits.digit_hash)}});  // too long for a double
}

void add_invocation(Json& json, const Invocation& invocation) {
  std::vector<Json> files;
  files.reserve(invocation.files.size());
  for (const WrittenFile& file : invocation.files) {
    files.push_back(Json::object(
        {{"path", file.path}, {"base", file.base}, {"format", file.format}, {"bytes", file.bytes}}));
  }
  json.update({{"command", invocation.command}, {"outputs", files}});
}

}  // namespace

NamedValues<Algorithm> algorithm_names() {
  return {{"chudnovsky", Algorithm::chudnovsky},
          {"brent-salamin", Algorithm::brent_salamin},
          {"ramanujan", Algorithm::ramanujan}};
}

NamedValues<MultiplierChoice> multiplier_names() {
  return {{"auto", MultiplierChoice::automatic},
          {"cufft", MultiplierChoice::cufft},
          {"ntt", MultiplierChoice::ntt},
          {"gmp", MultiplierChoice::gmp}};
}

std::string multiplier_name(MultiplierChoice choice) { return name_among(multiplier_names(), choice); }

std::string device_text(const Job& job, const DeviceInfo& device, int threads) {
  std::string text = fmt::format("{} ({}", device.name, device_id(device.device));
  if (device.device.kind == DeviceKind::cpu) {
    text += fmt::format(", {} thread{}", threads, threads == 1 ? "" : "s");
  }
  if (job.team != nullptr) text += fmt::format(", rank 0 of {}", job.team->size());
  return text + ")";
}

std::string summary_text(const Job& job, const Report& report) {
  const auto& seconds = report.seconds;
  const auto& phases = report.phases;
  const std::string total = duration_text(seconds.total);
  std::string text = opening(
      job, report,
      report.resumed
          ? fmt::format(", resumed from a checkpoint at {}%: the rest took {}", saved_percent(report), total)
          : " in " + total);
  const auto add = [&](const char* label, const std::string& value) { text += row(label, value); };
  add("time", times_text({{"start-up", seconds.startup},
                          {"compute", seconds.compute},
                          {"checks", seconds.verify},
                          {"output", seconds.output}}));
  add("phases",
      times_text({{job.algorithm == Algorithm::brent_salamin ? "iteration" : "series", phases.series},
                  {"division", phases.division},
                  {"root", phases.square_root},
                  {"conversion", phases.conversion}}));
  add("memory", memory_text(report, report.memory.device_peak, report.memory.host_peak));
  if (report.swap.peak != 0)
    add("swap", fmt::format("{} on the disk, {} read and {} written", size_text(report.swap.peak),
                            size_text(report.swap.read), size_text(report.swap.written)));
  add("checks",
      report.checks.empty() ? "none" : fmt::format("passed: {}", fmt::join(report.check_names(), ", ")));
  for (const PassedCheck& check : report.checks)
    add("", fmt::format("{} compared {}", check.name, check.compared));
  add("ends in", report.last_digits);
  return text;
}

Json report_json(const Job& job, const Report& report, const std::optional<Invocation>& invocation) {
  const auto& seconds = report.seconds;
  const auto& phases = report.phases;
  const auto& memory = report.memory;
  const auto& swap = report.swap;
  std::vector<Json> checks;
  checks.reserve(report.checks.size());
  for (const PassedCheck& check : report.checks) checks.push_back(check_json(check));
  Json folders = Json::array();
  for (std::size_t i = 0; i < swap.written_to.size(); ++i)
    folders.push_back({{"path", job.swap->folders[i].path}, {"written", swap.written_to[i]}});
  Json json = about_job(job, report);
  json.update({{"driver", driver_json(report.device)},
               {"threads", report.threads},
               {"build", build_json()},
               {"system", system_json()},
               {"date", utc_now()},
               {"seconds", Json::object({{"startup", seconds.startup},
                                         {"compute", seconds.compute},
                                         {"verify", seconds.verify},
                                         {"output", seconds.output},
                                         {"total", seconds.total}})},
               {"phases", Json::object({{"series", phases.series},
                                        {"division", phases.division},
                                        {"square_root", phases.square_root},
                                        {"conversion", phases.conversion}})},
               {"memory", Json::object({{"device_planned", memory.device_planned},
                                        {"device_peak", memory.device_peak},
                                        {"host_planned", memory.host_planned},
                                        {"host_peak", memory.host_peak}})},
               {"swap", Json::object({{"planned", swap.planned},
                                      {"peak", swap.peak},
                                      {"read", swap.read},
                                      {"written", swap.written},
                                      {"folders", folders}})},
               {"checks", checks}});
  if (!report.ranks.empty()) json["ranks"] = ranks_json(report.ranks);
  add_digit_summary(json, report);
  if (report.hex) {
    Json hex = {{"digits", hex_places(job.digits)}};
    add_digit_summary(hex, *report.hex);
    json["hex"] = hex;
  }
  json.update({{"resumed", report.resumed}, {"saved_share", report.saved_share}});
  if (invocation) add_invocation(json, *invocation);
  return json;
}

std::string plan_text(const Job& job, const Report& report, DiskBytes disk) {
  // One significant digit, since the estimate has no more.
  const double seconds = std::stod(fmt::format("{:.0e}", std::max(report.seconds.total, 1e-3)));
  std::string text = opening(job, report, " would take");
  text += row("memory", memory_text(report, report.memory.device_planned, report.memory.host_planned));
  text += row("disk", size_text(disk.output) + " for the digits");
  if (disk.checkpoints != 0)
    text += fmt::format(", and up to {} for checkpoints", size_text(disk.checkpoints));
  if (report.swap.planned != 0)
    text += row("swap", fmt::format("{} on the disk, and about {} read and written",
                                    size_text(report.swap.planned), size_text(report.swap.planned_traffic)));
  if (report.saved_share > 0) {
    text += row("saved",
                fmt::format("{}% of the work, so memory and time are for the rest", saved_percent(report)));
  }
  text += row("time",
              fmt::format("roughly {} of computing: an estimate, not a measurement", duration_text(seconds)));
  return text + '\n';
}

Json plan_json(const Job& job, const Report& report, DiskBytes disk) {
  Json json = about_job(job, report);
  json.update(
      {{"memory", Json::object({{"device_planned", report.memory.device_planned},
                                {"host_planned", report.memory.host_planned}})},
       {"disk", Json::object({{"output", disk.output}, {"checkpoints", disk.checkpoints}})},
       {"swap", Json::object({{"planned", report.swap.planned}, {"moved", report.swap.planned_traffic}})},
       {"saved_share", report.saved_share}});
  return json;
}

}  // namespace pidigits
