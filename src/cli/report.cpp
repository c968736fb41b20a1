#include "cli/report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cli/units.hpp"
#include "engine/team.hpp"
#include "platform/threads.hpp"

namespace pidigits::cli {
namespace {

constexpr int kSchema = 1;

std::string algorithm_name(Algorithm algorithm) {
  const auto names = algorithm_names();
  return std::find_if(names.begin(), names.end(), [&](const auto& n) { return n.second == algorithm; })
      ->first;
}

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
  return fmt::format("{} {} {} of pi {}", count_text(job.digits), job.base == 16 ? "hex" : "decimal",
                     job.digits == 1 ? "place" : "places", outcome) +
         row("device", device_text(job, report.device)) +
         row("method",
             fmt::format("{}, multiplying by {}", algorithm_name(job.algorithm), report.multiplier));
}

std::string memory_text(const Report& report, u64 on_device, u64 on_host) {
  if (report.device.device.kind == DeviceKind::cpu) return size_text(on_host);
  return fmt::format("{} on the device, {} on the host", size_text(on_device), size_text(on_host));
}

using Members = std::vector<std::pair<std::string, Json>>;

Json about_job(const Job& job, const Report& report, const Members& figures) {
  Members members{{"schema", kSchema},
                  {"version", PIDIGITS_VERSION},
                  {"digits", job.digits},
                  {"base", job.base},
                  {"algorithm", algorithm_name(job.algorithm)},
                  {"multiply", report.multiplier},
                  {"device", device_json(report.device)}};
  members.insert(members.end(), figures.begin(), figures.end());
  return Json::object(members);
}

}  // namespace

Choices<Algorithm> algorithm_names() {
  return {{"chudnovsky", Algorithm::chudnovsky},
          {"brent-salamin", Algorithm::brent_salamin},
          {"ramanujan", Algorithm::ramanujan}};
}

Choices<MultiplierChoice> multiplier_names() {
  return {{"auto", MultiplierChoice::automatic},
          {"cufft", MultiplierChoice::cufft},
          {"ntt", MultiplierChoice::ntt},
          {"gmp", MultiplierChoice::gmp}};
}

std::string device_text(const Job& job, const DeviceInfo& device) {
  std::string text = fmt::format("{} ({}", device.name, device_id(device.device));
  if (const int threads = thread_count(job.threads); device.device.kind == DeviceKind::cpu) {
    text += fmt::format(", {} thread{}", threads, threads == 1 ? "" : "s");
  }
  if (job.team != nullptr) text += fmt::format(", rank 0 of {}", job.team->size());
  return text + ")";
}

std::string summary_text(const Job& job, const Report& report) {
  const auto& seconds = report.seconds;
  const auto& phases = report.phases;
  std::string text =
      opening(job, report,
              "in " + duration_text(seconds.total) + (report.resumed ? ", resumed from a checkpoint" : ""));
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
  add("checks", report.checks.empty() ? "none" : fmt::format("passed: {}", fmt::join(report.checks, ", ")));
  add("ends in", report.last_digits);
  return text;
}

Json report_json(const Job& job, const Report& report) {
  const auto& seconds = report.seconds;
  const auto& phases = report.phases;
  const auto& memory = report.memory;
  std::vector<Json> checks;
  checks.reserve(report.checks.size());
  for (const std::string& name : report.checks)
    checks.push_back(Json::object({{"name", name}, {"passed", true}}));
  return about_job(job, report,
                   {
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
                       {"checks", checks},
                       {"last_digits", report.last_digits},
                       {"digit_counts", report.digit_counts},
                       {"digit_hash", std::to_string(report.digit_hash)},  // a double could not hold it
                       {"resumed", report.resumed},
                   });
}

std::string plan_text(const Job& job, const Report& report) {
  // One significant digit, since the estimate has no more.
  const double seconds = std::stod(fmt::format("{:.0e}", std::max(report.seconds.total, 1e-3)));
  return opening(job, report, "would take") +
         row("memory", memory_text(report, report.memory.device_planned, report.memory.host_planned)) +
         row("time",
             fmt::format("roughly {} of computing: an estimate, not a measurement", duration_text(seconds))) +
         '\n';
}

Json plan_json(const Job& job, const Report& report) {
  return about_job(job, report,
                   {{"memory", Json::object({{"device_planned", report.memory.device_planned},
                                             {"host_planned", report.memory.host_planned}})}});
}

}  // namespace pidigits::cli
