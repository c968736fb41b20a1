// A finished or planned run, told to people and to programs.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/run.hpp"
#include "report/json.hpp"

namespace pidigits {

template <class T>
using NamedValues = std::vector<std::pair<std::string, T>>;

NamedValues<Algorithm> algorithm_names();
NamedValues<MultiplierChoice> multiplier_names();
std::string multiplier_name(MultiplierChoice choice);

std::string summary_text(const Job& job, const Report& report);

struct WrittenFile {
  std::string path;  // "-" is standard output
  int base;
  std::string format;
  u64 bytes;
};

// What only the program knows of a run.
struct Invocation {
  std::vector<std::string> command;
  std::vector<WrittenFile> files;
};
Json report_json(const Job& job, const Report& report, const std::optional<Invocation>& invocation = {});

// Of a dry run.
struct DiskBytes {
  u64 output = 0;
  u64 checkpoints = 0;
};
std::string plan_text(const Job& job, const Report& report, DiskBytes disk);
Json plan_json(const Job& job, const Report& report, DiskBytes disk);

// "NVIDIA H100 (cuda:0)", and the threads or ranks where they matter.
std::string device_text(const Job& job, const DeviceInfo& device, int threads);

}  // namespace pidigits
