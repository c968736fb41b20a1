#include "library/memory_gauge.hpp"

#include "platform/cuda/cards.hpp"
#include "platform/host.hpp"
#include "platform/opencl/devices.hpp"

namespace pidigits::library {
namespace {

// An operand that is shorter than the room by this factor fits with all the work on it.
constexpr u64 kAmpleRoom = 64;
// A figure is kept for so many times as long as it took to get, so that asking costs 1% of the time.
constexpr int kLifetime = 100;

// With what the allocator holds for reuse, which the system counts as taken.
u64 allocatable_bytes(Device device) {
  if constexpr (kHasCuda) {
    if (device.kind == DeviceKind::cuda) return cuda::allocatable_bytes(device.index);
  }
  if constexpr (kHasOpenCl) {
    if (device.kind == DeviceKind::opencl) return opencl::describe_device(device.index).free_memory;
  }
  return allocatable_host_bytes();
}

}  // namespace

void MemoryGauge::update(Calculator& calculator, u64 size) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = Clock::now();
  if (start < stale_from_ && size < calculator.memory().device_arena().room() / kAmpleRoom) return;
  const u64 free = allocatable_bytes(calculator.settings().device);
  calculator.memory().set_limit(free - std::min(free, calculator.settings().fixed_bytes()));
  stale_from_ =
      start + std::min<Clock::duration>(kLifetime * (Clock::now() - start), std::chrono::seconds(1));
}

}  // namespace pidigits::library
