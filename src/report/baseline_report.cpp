#include "report/baseline_report.hpp"

#include <fmt/format.h>

#include "report/units.hpp"

namespace pidigits {
namespace {

constexpr std::string_view kBaselineLine =
    "{:<12} {:>11} {:>8} {:>10} {:>9} {:>10} {:>10} {:>9} {:>8} {:>22}  {}\n";

std::string time_text(double seconds) { return seconds > 0 ? duration_text(seconds) : "-"; }

std::string per_second(double amount, std::string_view unit, double seconds) {
  const double rate = amount / seconds;
  return fmt::format("{} {}/s", rate < 100 ? fmt::format("{:.1f}", rate) : count_text(std::llround(rate)),
                     unit);
}

std::string rate_text(const baselines::Result& result) {
  if (result.gigabytes_per_second) return fmt::format("{:.1f} GB/s", *result.gigabytes_per_second);
  if (result.steps) return per_second(static_cast<double>(*result.steps), "steps", result.seconds.kernel);
  if (result.correct_digits) return per_second(*result.correct_digits, "digits", result.seconds.total());
  return "-";
}

}  // namespace

std::string baseline_text(const DeviceInfo& device, const BaselineRow& row) {
  const baselines::Result& result = row.result;
  std::string text = fmt::format("{} of size {} on {} ({})\n", row.name, count_text(row.size), device.name,
                                 device_id(device.device));
  const auto line = [&](std::string_view label, const auto& value) {
    text += fmt::format("{:<16}{}\n", label, value);
  };
  if (row.seed) line("seed", *row.seed);
  line("value", result.value);
  line("error", fmt::format("{:.3g} (at most {:.3g})", result.error, result.bound));
  if (result.correct_digits) line("correct digits", *result.correct_digits);
  if (result.steps) line("steps", count_text(*result.steps));
  line("upload", time_text(result.seconds.upload));
  line("kernel", time_text(result.seconds.kernel));
  line("download", time_text(result.seconds.download));
  if (result.gigabytes_per_second) line("bandwidth", rate_text(result));
  line("passed", result.passed ? "yes" : "NO");
  return text;
}

Json baseline_json(const DeviceInfo& device, const BaselineRow& row) {
  const baselines::Result& result = row.result;
  const auto [upload, kernel, download] = result.seconds;
  Json json = {{"name", row.name},
               {"device", device_json(device)},
               {"size", row.size},
               {"value", result.value},
               {"error", result.error},
               {"passed", result.passed},
               {"seconds", Json::object({{"upload", upload}, {"kernel", kernel}, {"download", download}})}};
  if (row.seed) json["seed"] = *row.seed;
  if (result.correct_digits) json["correct_digits"] = *result.correct_digits;
  if (result.gigabytes_per_second) json["gigabytes_per_second"] = *result.gigabytes_per_second;
  if (result.steps) json["steps"] = *result.steps;
  if (row.cpu_seconds) json["cpu_seconds"] = *row.cpu_seconds;
  return json;
}

std::string baseline_table_heading(const DeviceInfo& device) {
  return fmt::format("{} ({})\n", device.name, device_id(device.device)) +
         fmt::format(kBaselineLine, "problem", "size", "error", "digits", "upload", "kernel", "download",
                     "CPU", "speed-up", "rate", "passed");
}

std::string baseline_table_line(const BaselineRow& row) {
  const baselines::Result& result = row.result;
  return fmt::format(kBaselineLine, row.name, count_text(row.size), fmt::format("{:.2g}", result.error),
                     result.correct_digits ? count_text(*result.correct_digits) : "-",
                     time_text(result.seconds.upload), time_text(result.seconds.kernel),
                     time_text(result.seconds.download), time_text(row.cpu_seconds.value_or(0)),
                     row.cpu_seconds ? fmt::format("{:.2f}", *row.cpu_seconds / result.seconds.total()) : "-",
                     rate_text(result), result.passed ? "yes" : "NO");
}

Json baseline_json(const DeviceInfo& device, const std::vector<BaselineRow>& rows) {
  std::vector<Json> items;
  items.reserve(rows.size());
  for (const BaselineRow& row : rows) items.push_back(baseline_json(device, row));
  return Json::object({{"device", device_json(device)}, {"rows", items}});
}

}  // namespace pidigits
