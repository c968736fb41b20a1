#include "engine/budget.hpp"

#include "engine/team.hpp"
#include "platform/host.hpp"

namespace pidigits {
namespace {

// Left free on a card for the driver, which loads kernels and cuFFT's tables as they are first used.
constexpr u64 kDriverBytes = 256 << 20;

// Without a budget, the ranks that use one memory get equal parts of what is free.
u64 within(u64 budget, u64 free, u64 max, int ranks) {
  return budget == 0 ? free / ranks : std::min(budget, max);
}

// The host's free figure leaves out caches that would give way: MemAvailable leaves out ZFS's, and an
// integrated card's figure the page cache. So a stated budget may take up to nine tenths of all there is.
u64 max_host_budget(u64 free, u64 total) { return std::max(free, total / 10 * 9); }

// The tighter of the two budgets, for a device whose memory is the host's. 0 where neither is stated.
u64 joint_budget(const Job& job) {
  const auto [low, high] = std::minmax(job.device_memory, job.host_memory);
  return low != 0 ? low : high;
}

Team::Sharing sharing(const Job& job) { return job.team != nullptr ? job.team->sharing() : Team::Sharing{}; }

}  // namespace

u64 device_budget(const Job& job, const DeviceInfo& device) {
  const int ranks = sharing(job).device;
  const bool is_cpu = device.device.kind == DeviceKind::cpu;
  const auto usable = [&](u64 bytes) {
    return is_cpu ? bytes : bytes - std::min(bytes, ranks * kDriverBytes);
  };
  const u64 free = usable(device.free_memory);
  if (!is_cpu && !device.integrated) return within(job.device_memory, free, free, ranks);
  const u64 max = usable(max_host_budget(device.free_memory, device.memory));
  return std::min(within(joint_budget(job), free, max, ranks), is_cpu ? free_address_space() : UINT64_MAX);
}

// Pinned memory cannot be reclaimed, so the system keeps a tenth of what is free. A processor behind OpenCL
// takes its own memory from the host's.
MemoryBudget budget_of(const Job& job, const DeviceInfo& device) {
  if (device.device.kind == DeviceKind::cpu || device.integrated)
    return {device_budget(job, device), 0, true};
  const DeviceInfo host = describe_host();
  const u64 free =
      (host.free_memory - (device.is_processor ? std::min(device.free_memory, host.free_memory) : 0)) / 10 *
      9;
  const u64 limit = within(job.host_memory, free, max_host_budget(free, host.memory), sharing(job).host);
  const u64 fixed = choose_multiplier(device, job.multiplier, 1)->host_bytes();
  return {device_budget(job, device), std::min(limit - std::min(limit, fixed), job.max_pinned)};
}

u64 ranks_of(const Job& job) { return job.team != nullptr ? job.team->size() : 1; }

MemoryBudget budget_of_each_rank(const Job& job, const DeviceInfo& device) {
  if (ranks_of(job) == 1) return budget_of(job, device);
  MemoryBudget budget = job.team->min_budget();
  budget.host = std::min(budget.host, job.max_pinned);
  return budget;
}

}  // namespace pidigits
