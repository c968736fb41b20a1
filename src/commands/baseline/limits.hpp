// The sizes that a baseline takes.
#pragma once

#include <fmt/format.h>

#include <algorithm>

#include "platform/error.hpp"
#include "platform/host.hpp"

namespace pidigits::baselines {

// The largest warm-up: enough to load and compile the very kernels that a larger size uses.
inline constexpr u64 kWarmUpItems = u64{1} << 22;

// The bytes of one buffer, where the host holds `on_host` of them and a device other than the CPU
// `on_device`. An OpenCL device may have no memory but the host's. A tenth is left for everything else.
inline u64 largest_buffer(const DeviceInfo& device, u64 on_host, u64 on_device) {
  if (device.device.kind == DeviceKind::opencl) on_host += on_device;
  const u64 bytes = describe_host().free_memory / on_host;
  return (device.device.kind == DeviceKind::cpu
              ? bytes
              : std::min({bytes, device.free_memory / on_device, device.max_buffer})) /
         10 * 9;
}

inline void require_fit(u64 size, u64 largest, const DeviceInfo& device) {
  if (size == 0) throw InputError("the size must be at least 1");
  if (size <= largest) return;
  throw ResourceError(fmt::format("size {} is beyond the free memory: on {}, the largest that fits is {}",
                                  size, device_id(device.device), largest));
}

}  // namespace pidigits::baselines
