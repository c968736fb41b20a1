// The memory that a job may take: its budgets, or else what is free, shared fairly among ranks.
#pragma once

#include "engine/run.hpp"

namespace pidigits {

// In bytes. The second is the host's memory for numbers that spill from a card.
u64 device_limit(const Job& job, const DeviceInfo& device);
u64 spill_limit(const Job& job, const DeviceInfo& device);

// For a plan with a far tier. On the CPU the two are one memory.
struct Room {
  u64 device = 0, host = 0;
};
Room room_for(const Job& job, const DeviceInfo& device);

}  // namespace pidigits
