// The ways to divide a job's memory into tiers that are worth a dry run.
#pragma once

#include <vector>

#include "engine/plan.hpp"

namespace pidigits {

// How far numbers may spill. With ranks, a disk comes after their pool.
enum class LastTier { device, host, pool, disk };

// The likeliest first. None where the job has no such tier. `searching` trades accuracy for short dry runs.
std::vector<CalculatorSettings> candidates(const Job& job, const DeviceInfo& device, LastTier last,
                                           bool searching = false);

// A disk's checksums grow as the root of its size, and may take half of the host's memory.
bool holds_checksums(u64 host_bytes, u64 disk_bytes);

// Whether the job's numbers are long enough for ranks to share the work on them.
bool is_worth_pooling(const Job& job, const DeviceInfo& device);

}  // namespace pidigits
