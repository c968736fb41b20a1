#include "report/bench_report.hpp"

#include <fmt/format.h>

#include "kernels/ntt/cpu/kernels.hpp"
#include "platform/threads.hpp"
#include "report/csv.hpp"
#include "report/provenance.hpp"
#include "report/units.hpp"

namespace pidigits {
namespace {

// A row's median over this program's at the same size, which is in the row before.
double relative_time(const std::vector<bench::Row>& rows, std::size_t index) {
  if (rows[index].engine == rows.front().engine) return 1;
  return rows[index].timing.seconds / rows[index - 1].timing.seconds;
}

// A virtual machine may call its processor just "AMD EPYC", which says little about its speed.
Json cpu_json() {
  const auto kernels = cpu_ntt::usable_kernels();
  return Json::object(
      {{"threads", thread_count(0)},
       {"vector_unit", kernels.empty() ? Json() : Json(std::string(kernels.front()->name()))}});
}

}  // namespace

std::string bench_table(const BenchResult& result) {
  constexpr std::string_view kLine = "{:>14}  {:<8}  {:<8} {:>7} {:>10} {:>10} {:>10} {:>5} {:>9}  {}\n";
  std::string text = fmt::format("{} ({})\n", result.device.name, device_id(result.device.device));
  text += fmt::format(kLine, result.size_means, "engine", "multiply", "threads", "median", "least", "maximum",
                      "runs", "relative", "agrees");
  for (std::size_t i = 0; i < result.rows.size(); ++i) {
    const auto& [size, engine, multiplier, threads, timing, agrees] = result.rows[i];
    text += fmt::format(kLine, count_text(size), engine, multiplier.empty() ? "-" : multiplier, threads,
                        duration_text(timing.seconds), duration_text(timing.minimum),
                        duration_text(timing.maximum), timing.runs,
                        fmt::format("{:.2f}", relative_time(result.rows, i)), agrees ? "yes" : "NO");
  }
  return text + "relative: the median divided by pidigits's at that size, so 2.00 takes twice as long\n";
}

std::string bench_csv(const BenchResult& result) {
  std::string text = csv_row({"benchmark", "device", "size", "engine", "multiply", "threads", "seconds",
                              "min_seconds", "greatest_seconds", "runs", "relative", "agrees"});
  for (std::size_t i = 0; i < result.rows.size(); ++i) {
    const auto& [size, engine, multiplier, threads, timing, agrees] = result.rows[i];
    text += csv_row({result.name, result.device.name, size, engine, multiplier, threads, timing.seconds,
                     timing.minimum, timing.maximum, timing.runs, relative_time(result.rows, i), agrees});
  }
  return text;
}

Json bench_json(const BenchResult& result) {
  std::vector<Json> rows;
  rows.reserve(result.rows.size());
  for (const auto& [size, engine, multiplier, threads, timing, agrees] : result.rows) {
    rows.push_back(Json::object({{"size", size},
                                 {"engine", engine},
                                 {"multiply", multiplier.empty() ? Json() : Json(multiplier)},
                                 {"threads", threads},
                                 {"seconds", timing.seconds},
                                 {"min_seconds", timing.minimum},
                                 {"greatest_seconds", timing.maximum},
                                 {"runs", timing.runs},
                                 {"agrees", agrees}}));
  }
  return Json::object({{"benchmark", result.name},
                       {"version", PIDIGITS_VERSION},
                       {"date", utc_now()},
                       {"device", device_json(result.device)},
                       {"driver", driver_json(result.device)},
                       {"build", build_json()},
                       {"system", system_json()},
                       {"cpu", cpu_json()},
                       {"rows", rows}});
}

}  // namespace pidigits
