#include "platform/host.hpp"

#include "support/program.hpp"
#include "support/test.hpp"

namespace pidigits {
namespace {

constexpr u64 kGibibyte = u64{1} << 30;

// The limits of a machine with 8 GiB, 6 of them available, and these files.
HostLimits limits_with(const std::vector<std::pair<std::string, std::string>>& files) {
  const test::Scratch root;
  const auto add = [&](const std::string& name, const std::string& content) {
    std::filesystem::create_directories(std::filesystem::path(root.path(name)).parent_path());
    root.write(name, content);
  };
  add("proc/meminfo", "MemTotal:  8388608 kB\nMemFree:  1024 kB\nMemAvailable:  6291456 kB\n");
  for (const auto& [name, content] : files) add(name, content);
  return read_host_limits(root.path("."));
}

TEST_CASE("without limits the whole machine is on offer") {
  const HostLimits limits = limits_with({{"proc/self/cgroup", "0::/\n"},
                                         {"sys/fs/cgroup/memory.max", "max\n"},
                                         {"sys/fs/cgroup/cpu.max", "max 100000\n"}});
  CHECK(limits.memory == 8 * kGibibyte);
  CHECK(limits.free_memory == 6 * kGibibyte);
  CHECK(limits.cores == INT32_MAX);
}

TEST_CASE("the tightest control group of version 2 counts, and its file cache is free") {
  const HostLimits limits =
      limits_with({{"proc/self/cgroup", "0::/pod/box\n"},
                   {"sys/fs/cgroup/pod/box/memory.max", "5000\n"},
                   {"sys/fs/cgroup/pod/box/cpu.max", "150000 100000\n"},
                   {"sys/fs/cgroup/pod/cpu.max", "400000 100000\n"},
                   {"sys/fs/cgroup/pod/memory.max", "1000\n"},
                   {"sys/fs/cgroup/pod/memory.current", "900\n"},
                   {"sys/fs/cgroup/pod/memory.stat", "inactive_file 200\nactive_file 30\n"}});
  CHECK(limits.memory == 1000);
  CHECK(limits.free_memory == 330);
  CHECK(limits.cores == 2);
}

TEST_CASE("the limit at which a control group throttles counts too") {
  const HostLimits limits = limits_with({{"proc/self/cgroup", "0::/service\n"},
                                         {"sys/fs/cgroup/service/memory.max", "max\n"},
                                         {"sys/fs/cgroup/service/memory.high", "1000\n"},
                                         {"sys/fs/cgroup/service/memory.current", "300\n"}});
  CHECK(limits.memory == 1000);
  CHECK(limits.free_memory == 700);
}

TEST_CASE("a container of version 1 sees its own group as the root") {
  const HostLimits limits =
      limits_with({{"proc/self/cgroup", "5:cpuset:/\n4:memory:/docker/1f\n3:cpu,cpuacct:/docker/1f\n0::/\n"},
                   {"sys/fs/cgroup/memory/memory.limit_in_bytes", "1000\n"},
                   {"sys/fs/cgroup/memory/memory.usage_in_bytes", "1200\n"},
                   {"sys/fs/cgroup/memory/memory.stat", "inactive_file 700\ntotal_inactive_file 100\n"},
                   {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "300000\n"},
                   {"sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n"}});
  CHECK(limits.memory == 1000);
  CHECK(limits.free_memory == 0);
  CHECK(limits.cores == 3);
}

}  // namespace
}  // namespace pidigits
