// A finished or planned run, told to people and to programs.
#pragma once

#include <string>

#include "cli/command.hpp"
#include "cli/json.hpp"
#include "engine/run.hpp"

namespace pidigits::cli {

Choices<Algorithm> algorithm_names();
Choices<MultiplierChoice> multiplier_names();
std::string multiplier_name(MultiplierChoice choice);

std::string summary_text(const Job& job, const Report& report);
Json report_json(const Job& job, const Report& report);

// Of a dry run.
struct DiskBytes {
  u64 output = 0;
  u64 checkpoints = 0;
};
std::string plan_text(const Job& job, const Report& report, DiskBytes disk);
Json plan_json(const Job& job, const Report& report, DiskBytes disk);

// "NVIDIA H100 (cuda:0)", and the threads or ranks where they matter.
std::string device_text(const Job& job, const DeviceInfo& device, int threads);

}  // namespace pidigits::cli
