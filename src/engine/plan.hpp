// What a job will take, found by a dry run on a back end that computes nothing.
#pragma once

#include <optional>

#include "bigint/calculator.hpp"
#include "engine/budget.hpp"

namespace pidigits {

struct Plan {
  CalculatorSettings settings;
  u64 arena_bytes = 0;   // the peak of the numbers and scratch on the device
  u64 device_bytes = 0;  // peaks; the host's is of the whole process
  u64 host_bytes = 0;
  u64 pooled_bytes = 0, swap_bytes = 0;  // the parts of an external tier's peak
  double external_bytes = 0;             // read from that tier, and written to it
  double work = 0;
  double seconds = 0;       // a rough estimate
  bool is_sampled = false;  // then all figures are estimates, and no run can follow them
};

// The fastest way to fit the job into the free memory and its budgets, or none.
std::optional<Plan> try_plan(const Job& job, const DeviceInfo& device);

// The same, within seconds for a job of any length: its dry runs may be sampled.
std::optional<Plan> try_quick_plan(const Job& job, const DeviceInfo& device);

// What a dry run goes through.
using Work = std::function<void(Calculator&)>;

// Whether one process has any plan without a disk. That is found sooner than the fastest.
bool fits_in_memory(const Job& job, const DeviceInfo& device);

// Calls `attempt`, which plans the job and runs it. Where the system refuses to pin the memory for the
// numbers that spill, as WSL2 does, that fails at once and is called again with a job that may pin less.
void retry_with_less_pinning(Job job, const std::function<void(const Job&)>& attempt);

// For a job without a plan: throws a ResourceError that says what it needs, and what would fit.
[[noreturn]] void refuse(const Job& job, const DeviceInfo& device);

}  // namespace pidigits
