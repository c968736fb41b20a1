#include "platform/host.hpp"

#include <malloc.h>
#include <sys/resource.h>

#include <algorithm>
#include <charconv>
#include <fstream>
#include <optional>
#include <string_view>

namespace pidigits {
namespace {

constexpr u64 kKibibyte = 1024;

// What follows `key` and its separator on the first line that begins with it; with no key, the first line.
std::string field(const std::string& path, std::string_view key = "") {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (!line.starts_with(key)) continue;
    const std::size_t start = std::min(line.find_first_not_of(" \t:", key.size()), line.size());
    if (key.empty() || start > key.size()) return line.substr(start);
  }
  return "";
}

// None for a missing file, and for "max" and "-1", which mean no limit.
std::optional<u64> number(std::string_view text) {
  u64 value = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), value).ec != std::errc{}) return std::nullopt;
  return value;
}

void limit_cores(HostLimits& limits, std::optional<u64> quota, std::optional<u64> period) {
  if (quota && period.value_or(0) != 0) limits.limit_cores(*quota, *period);
}

void read_group_memory(HostLimits& limits, const std::string& limit_file, const std::string& usage_file,
                       const std::string& statistics_file, const std::string& key_prefix) {
  const auto maximum = number(field(limit_file));
  if (!maximum) return;
  const u64 used = number(field(usage_file)).value_or(0);
  const u64 cache = number(field(statistics_file, key_prefix + "active_file")).value_or(0) +
                    number(field(statistics_file, key_prefix + "inactive_file")).value_or(0);
  limits.limit_memory(*maximum, used - std::min(used, cache));
}

// `controllers` is empty in version 2, where one tree serves them all.
void read_group(HostLimits& limits, const std::string& mounts, const std::string& controllers,
                const std::string& group) {
  const auto controls = [&](const std::string& name) {
    return ("," + controllers + ",").find("," + name + ",") != std::string::npos;
  };
  if (controllers.empty()) {
    const std::string in = mounts + group + "/";
    // Beyond memory.high the kernel throttles a process so hard that the job would never end.
    for (const char* limit : {"memory.max", "memory.high"})
      read_group_memory(limits, in + limit, in + "memory.current", in + "memory.stat", "");
    const std::string quota = field(in + "cpu.max");  // "150000 100000"
    limit_cores(limits, number(quota), number(quota.substr(quota.find(' ') + 1)));
  }
  if (controls("memory")) {
    const std::string in = mounts + "/memory" + group + "/memory.";
    read_group_memory(limits, in + "limit_in_bytes", in + "usage_in_bytes", in + "stat", "total_");
  }
  if (controls("cpu")) {
    const std::string in = mounts + "/cpu" + group + "/cpu.";
    limit_cores(limits, number(field(in + "cfs_quota_us")), number(field(in + "cfs_period_us")));
  }
}

// ulimit -v and ulimit -d, against what the process has mapped already.
void read_process_limits(HostLimits& limits) {
  for (const auto& [resource, key] : {std::pair{RLIMIT_AS, "VmSize"}, std::pair{RLIMIT_DATA, "VmData"}}) {
    rlimit limit{};
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) continue;
    limits.limit_memory(limit.rlim_cur, number(field("/proc/self/status", key)).value_or(0) * kKibibyte);
  }
}

}  // namespace

HostLimits read_host_limits(const std::string& root) {
  HostLimits limits;
  if (const auto total = number(field(root + "/proc/meminfo", "MemTotal"))) {
    const u64 available = number(field(root + "/proc/meminfo", "MemAvailable")).value_or(*total);
    limits.memory = *total * kKibibyte;
    limits.free_memory = available * kKibibyte;
  }
  std::ifstream groups(root + "/proc/self/cgroup");
  for (std::string id, controllers, group; std::getline(groups, id, ':') &&
                                           std::getline(groups, controllers, ':') &&
                                           std::getline(groups, group);) {
    // A container may see only its own group, mounted as the root. The walk upwards ends there.
    for (std::size_t end = group.size(); end != std::string::npos; end = group.rfind('/')) {
      group.resize(end);
      read_group(limits, root + "/sys/fs/cgroup", controllers, group);
    }
  }
  return limits;
}

DeviceInfo describe_host() {
  HostLimits limits = read_host_limits();
  read_process_limits(limits);
  const std::string name = field("/proc/cpuinfo", "model name");
  return {Device{}, name.empty() ? "CPU" : name, limits.memory, limits.free_memory};
}

u64 allocatable_host_bytes() {
  HostLimits limits = read_host_limits();
  read_process_limits(limits);
  return std::min(limits.free_memory, UINT64_MAX / 2) + mallinfo2().fordblks;
}

void return_freed_memory() {
  constexpr int kLargeBytes = 2 << 20;
  for (const int threshold : {M_MMAP_THRESHOLD, M_TRIM_THRESHOLD}) mallopt(threshold, kLargeBytes);
}

u64 free_address_space() {
  HostLimits limits;
  read_process_limits(limits);
  return limits.free_memory;
}

// getrusage's figure would start at the peak of the parent process.
u64 peak_host_memory() { return number(field("/proc/self/status", "VmHWM")).value_or(0) * kKibibyte; }

}  // namespace pidigits
