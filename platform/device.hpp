// The processors that work can run on.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "platform/portable.hpp"

namespace pidigits {

// Guard calls into CUDA code with `if constexpr (kHasCuda)`: the CPU-only program then links without it.
inline constexpr bool kHasCuda = PIDIGITS_HAS_CUDA;
inline constexpr bool kHasOpenCl = PIDIGITS_HAS_OPENCL;

enum class DeviceKind { cpu, cuda, opencl };

struct Device {
  DeviceKind kind = DeviceKind::cpu;
  int index = 0;
  bool any_card = false;  // named as "cuda", without an index: ranks under MPI spread over the cards

  bool operator==(const Device& other) const { return kind == other.kind && index == other.index; }
};

// A device by name, or none for "auto".
using DeviceChoice = std::optional<Device>;

// Reads "auto", "cpu", "cuda", "cuda:I", "opencl" or "opencl:I". Throws InputError.
DeviceChoice parse_device(std::string_view text);

std::string kind_name(DeviceKind kind);  // "cuda"
std::string device_id(Device device);    // "cuda:0"

struct DeviceInfo {
  Device device;
  std::string name;
  u64 memory = 0;           // bytes
  u64 free_memory = 0;      // bytes that a job may take now
  int multiprocessors = 0;  // of a CUDA card
  bool integrated = false;  // a GPU whose memory is the host's
  int capability = 0;       // of a CUDA card: 90 for sm_90
};

// Makes the device ready for this thread. Throws a ResourceError that says why it cannot be used.
DeviceInfo open_device(Device device);

// Only BBP and the baselines have OpenCL kernels. Other work refuses such a device with an InputError.
enum class OpenCl { refused, allowed };

// Opens the chosen device. "auto" is the first usable CUDA card where the work would keep one CPU core busy
// for `core_seconds` and so outlast the GPU's start-up on `threads` cores (0: all), and the CPU otherwise.
DeviceInfo open_fastest_device(DeviceChoice choice, double core_seconds, int threads,
                               OpenCl opencl = OpenCl::refused);

// The CPU, then every CUDA card that can be used, then the OpenCL devices.
std::vector<DeviceInfo> usable_devices();

}  // namespace pidigits
