// The memory that a job may take: what is free, within its budgets, and shared fairly among ranks.
#pragma once

#include "engine/run.hpp"

namespace pidigits {

// In bytes.
struct MemoryBudget {
  u64 device = 0;
  u64 host = 0;                // for numbers that spill from a card
  bool is_one_memory = false;  // the CPU's or an integrated card's, and then all of it counts as the device's
};

MemoryBudget budget_of(const Job& job, const DeviceInfo& device);
// Its first part alone, which is found sooner.
u64 device_budget(const Job& job, const DeviceInfo& device);

u64 ranks_of(const Job& job);
// The smallest that any of them has.
MemoryBudget budget_of_each_rank(const Job& job, const DeviceInfo& device);

}  // namespace pidigits
