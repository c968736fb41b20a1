// A test of the hardware: checked runs, one after another, for a set time.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "engine/run.hpp"

namespace pidigits {

struct StressTally {
  u64 rounds = 0;  // finished or failed
  u64 failures = 0;
  u64 digits = 0;  // right ones
  double seconds = 0;
  std::string first_failure;  // the round, and what went wrong in it
};

struct StressListener {
  std::function<void(const StressTally&)> progress = [](const StressTally&) {};
  // A failure, or a job that had to be left out.
  std::function<void(const std::string&)> event = [](const std::string&) {};
};

// Jobs that alternate sizes up to `digits` (0: one that suits the device) and, on a GPU, multipliers.
std::vector<Job> stress_jobs(const DeviceInfo& device, u64 digits, int threads);

// Runs the jobs in turn until the time is up, which abandons the round under way, or until the device is
// lost. Besides a run's own checks, each size must give the same digits every time. Throws ResourceError
// where the first job cannot run.
StressTally stress(const std::vector<Job>& jobs, double seconds, const StressListener& listener = {});

}  // namespace pidigits
