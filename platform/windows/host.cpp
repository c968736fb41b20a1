#include "platform/host.hpp"

#include <algorithm>
#include <array>

#include "platform/windows/win32.hpp"
// This needs windows.h before it.
#include <psapi.h>

namespace pidigits {
namespace {

PROCESS_MEMORY_COUNTERS own_memory() {
  PROCESS_MEMORY_COUNTERS counters{};
  GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters);
  return counters;
}

// Containers and batch systems set their limits on the process's job object. Outside one, the calls fail.
void read_job_limits(HostLimits& limits) {
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION job{};
  if (QueryInformationJobObject(nullptr, JobObjectExtendedLimitInformation, &job, sizeof job, nullptr) != 0) {
    const DWORD flags = job.BasicLimitInformation.LimitFlags;
    const u64 committed = own_memory().PagefileUsage;
    if ((flags & JOB_OBJECT_LIMIT_PROCESS_MEMORY) != 0)
      limits.limit_memory(job.ProcessMemoryLimit, committed);
    if ((flags & JOB_OBJECT_LIMIT_JOB_MEMORY) != 0) limits.limit_memory(job.JobMemoryLimit, committed);
  }
  JOBOBJECT_CPU_RATE_CONTROL_INFORMATION rate{};
  constexpr DWORD kCapped = JOB_OBJECT_CPU_RATE_CONTROL_ENABLE | JOB_OBJECT_CPU_RATE_CONTROL_HARD_CAP;
  constexpr u64 kWholeMachine = 10'000;
  if (QueryInformationJobObject(nullptr, JobObjectCpuRateControlInformation, &rate, sizeof rate, nullptr) !=
          0 &&
      (rate.ControlFlags & kCapped) == kCapped) {
    limits.limit_cores(u64{rate.CpuRate} * GetActiveProcessorCount(ALL_PROCESSOR_GROUPS), kWholeMachine);
  }
}

std::string processor_name() {
  std::array<wchar_t, 128> name{};
  DWORD bytes = sizeof name;
  if (RegGetValueW(HKEY_LOCAL_MACHINE, LR"(HARDWARE\DESCRIPTION\System\CentralProcessor\0)",
                   L"ProcessorNameString", RRF_RT_REG_SZ, nullptr, name.data(), &bytes) != ERROR_SUCCESS) {
    return "CPU";
  }
  const std::string padded = win32::to_utf8(name.data());
  return padded.substr(0, padded.find_last_not_of(' ') + 1);
}

}  // namespace

// Windows never promises more than its memory and page file hold, and other programs' untouched pages count.
// So what the process may still commit can be less than what is free.
HostLimits read_host_limits(const std::string& /*root*/) {
  HostLimits limits;
  MEMORYSTATUSEX status{};
  status.dwLength = sizeof status;
  if (GlobalMemoryStatusEx(&status) != 0) {
    limits.memory = status.ullTotalPhys;
    limits.free_memory = std::min(status.ullAvailPhys, status.ullAvailPageFile);
  }
  read_job_limits(limits);
  return limits;
}

DeviceInfo describe_host() {
  const HostLimits limits = read_host_limits();
  return {Device{}, processor_name(), limits.memory, limits.free_memory};
}

u64 allocatable_host_bytes() { return read_host_limits().free_memory; }

// The heap hands large blocks back by itself.
void return_freed_memory() {}

u64 free_address_space() { return UINT64_MAX; }

u64 peak_host_memory() { return own_memory().PeakWorkingSetSize; }

}  // namespace pidigits
