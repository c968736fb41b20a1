#include "platform/opencl/devices.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "platform/error.hpp"
#include "platform/host.hpp"
#include "platform/opencl/buffers.hpp"
#include "platform/opencl/speed.hpp"

namespace pidigits::opencl {
namespace {

// OpenCL's lists are asked for twice: for their length, then for their items. It reports an empty one as an
// error, and one broken driver must not hide the others.
template <class T, class Ask>
std::vector<T> listed(const Ask& ask) {
  cl_uint count = 0;
  if (ask(0, nullptr, &count) != CL_SUCCESS || count == 0) return {};
  std::vector<T> items(count);
  check(ask(count, items.data(), nullptr), "listing devices");
  return items;
}

std::vector<cl_device_id> all_devices() {
  std::vector<cl_device_id> devices;
  for (cl_platform_id platform : listed<cl_platform_id>(cl().GetPlatformIDs)) {
    const auto more = listed<cl_device_id>([&](cl_uint count, cl_device_id* items, cl_uint* found) {
      return cl().GetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, items, found);
    });
    devices.insert(devices.end(), more.begin(), more.end());
  }
  return devices;
}

// The kernels for NVIDIA's cards need Turing or later. PIDIGITS_OPENCL_PLAIN gives those cards the kernels
// that all others run.
int nvidia_capability(cl_device_id device) {
  if (std::getenv("PIDIGITS_OPENCL_PLAIN") != nullptr ||
      !has_extension(device, "cl_nv_device_attribute_query"))
    return 0;
  const cl_uint capability = 10 * device_property<cl_uint>(device, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) +
                             device_property<cl_uint>(device, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV);
  return capability >= 75 ? static_cast<int>(capability) : 0;
}

// OpenCL does not say what other programs use, so a card keeps some memory for the desktop. A processor
// leaves half of the host's to the tiers after its own.
u64 free_memory_of(const DeviceInfo& info) {
  constexpr u64 kMaxDesktopBytes = u64{3} << 29;
  const u64 kept = info.is_processor ? 0 : std::min(info.memory / 8, kMaxDesktopBytes);
  const u64 free = info.memory - std::min(info.memory, kept + bytes_in_use(info.device.index));
  if (!info.is_processor && !info.integrated) return free;
  return std::min(free, describe_host().free_memory / (info.is_processor ? 2 : 1));
}

DeviceInfo describe(int index, cl_device_id device) {
  constexpr u64 kBufferUnit = 1 << 20;
  const bool is_processor =
      (device_property<cl_device_type>(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) == 0;
  DeviceInfo info{
      .device = {DeviceKind::opencl, index},
      .name = device_text(device, CL_DEVICE_NAME),
      .memory = device_property<cl_ulong>(device, CL_DEVICE_GLOBAL_MEM_SIZE),
      .multiprocessors = static_cast<int>(device_property<cl_uint>(device, CL_DEVICE_MAX_COMPUTE_UNITS)),
      .integrated =
          !is_processor && device_property<cl_bool>(device, CL_DEVICE_HOST_UNIFIED_MEMORY) == CL_TRUE,
      .capability = nvidia_capability(device),
      .is_processor = is_processor,
      .max_buffer =
          std::max<u64>(device_property<cl_ulong>(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE) / kBufferUnit, 1) *
          kBufferUnit};
  // AMD's own name is that of the chip, such as gfx1030.
  if (has_extension(device, "cl_amd_device_attribute_query")) {
    if (const std::string board = device_text(device, CL_DEVICE_BOARD_NAME_AMD); !board.empty())
      info.name = board;
  }
  info.free_memory = free_memory_of(info);
  return info;
}

}  // namespace

cl_device_id device_at(int index) {
  const std::vector<cl_device_id> devices = all_devices();
  if (devices.empty()) throw DeviceError("no OpenCL device: no driver offers one");
  if (static_cast<std::size_t>(index) >= devices.size()) {
    throw DeviceError(
        fmt::format("there is no opencl:{}: the last device is opencl:{}", index, devices.size() - 1));
  }
  return devices[index];
}

std::vector<DeviceInfo> list_devices() {
  std::vector<DeviceInfo> found;
  try {
    for (cl_device_id device : all_devices())
      found.push_back(describe(static_cast<int>(found.size()), device));
  } catch (const Error&) {
    return {};  // the reason is given when a device is asked for by name
  }
  return found;
}

DeviceInfo describe_device(int index) { return describe(index, device_at(index)); }

DeviceInfo open_device(int index) {
  const Context& context = Context::of(index);
  DeviceInfo info = describe(index, context.device());
  info.measured_slowness = context.speed().slowness;
  info.bus_byte_seconds = context.speed().bus_byte_seconds;
  return info;
}

bool has_been_used(int index) { return has_known_speed(device_at(index)); }

bool has_doubles(int index) { return has_extension(device_at(index), "cl_khr_fp64"); }

std::optional<CardUuid> card_uuid(int index) {
  cl_device_id device = device_at(index);
  if (!has_extension(device, "cl_khr_device_uuid")) return std::nullopt;
  return device_property<CardUuid>(device, CL_DEVICE_UUID_KHR);
}

}  // namespace pidigits::opencl
