// The baselines' results as text and as JSON.
#pragma once

#include <string>
#include <vector>

#include "commands/baseline/baselines.hpp"
#include "report/json.hpp"

namespace pidigits {

struct BaselineRow {
  std::string name;
  u64 size = 0;
  baselines::Result result;
  std::optional<u64> seed = {};
  std::optional<double> cpu_seconds = {};  // where the CPU did the same for comparison
};

// One result, a fact a line.
std::string baseline_text(const DeviceInfo& device, const BaselineRow& row);
Json baseline_json(const DeviceInfo& device, const BaselineRow& row);

// Several results, one a line.
std::string baseline_table_heading(const DeviceInfo& device);
std::string baseline_table_line(const BaselineRow& row);
Json baseline_json(const DeviceInfo& device, const std::vector<BaselineRow>& rows);

}  // namespace pidigits
