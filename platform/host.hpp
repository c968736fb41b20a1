// What this machine's CPU and memory offer to the process, a container's limits included.
#pragma once

#include <algorithm>
#include <string>

#include "platform/device.hpp"

namespace pidigits {

DeviceInfo describe_host();

// What malloc can hand out now: the host's free memory, and the freed blocks that it has kept.
u64 allocatable_host_bytes();

// What ulimit -v and ulimit -d leave for new mappings, touched or not. UINT64_MAX without such a limit.
u64 free_address_space();

// The most memory that the process has held so far, in bytes.
u64 peak_host_memory();

// Makes malloc hand large freed blocks back to the system. By default it hoards them for each thread, which
// takes a run past its memory plan. This holds for the whole process, so it is for programs to call.
void return_freed_memory();

struct HostLimits {
  u64 memory = UINT64_MAX;       // bytes
  u64 free_memory = UINT64_MAX;  // bytes, with the file cache that the kernel would give up
  int cores = INT32_MAX;         // a CPU quota, rounded up

  // These only ever tighten the limits.
  void limit_memory(u64 maximum, u64 used) {
    memory = std::min(memory, maximum);
    free_memory = std::min(free_memory, maximum - std::min(maximum, used));
  }
  void limit_cores(u64 quota, u64 period) {
    cores = static_cast<int>(std::clamp<u64>(ceil_div(quota, period), 1, cores));
  }
};

// The tightest limits of the machine, the process's control groups (version 1 or 2) and their ancestors, or
// on Windows its job object. `root` is the folder that holds Linux's proc/ and sys/.
HostLimits read_host_limits(const std::string& root = "");

}  // namespace pidigits
