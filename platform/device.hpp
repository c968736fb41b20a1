// The processors that work can run on.
#pragma once

#include <algorithm>
#include <array>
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
  // A name without an index leaves the choice to open_device, and ranks under MPI spread over the cards.
  enum class Named { by_index, by_kind, as_gpu } named = Named::by_index;

  bool operator==(const Device& other) const { return kind == other.kind && index == other.index; }
};

// A device by name, or none for "auto".
using DeviceChoice = std::optional<Device>;

// Reads "auto", "cpu", "gpu", "cuda", "cuda:I", "opencl" or "opencl:I". Throws InputError.
DeviceChoice parse_device(std::string_view text);

std::string kind_name(DeviceKind kind);  // "cuda"
std::string device_id(Device device);    // "cuda:0"

// A CUDA card's time over an H100's, which has 132.
inline double slowness_of_multiprocessors(int count) { return 132.0 / std::max(count, 1); }

struct DeviceInfo {
  Device device;
  std::string name;
  u64 memory = 0;             // bytes
  u64 free_memory = 0;        // bytes that a job may take now
  int multiprocessors = 0;    // of a GPU; OpenCL's compute units
  bool integrated = false;    // a GPU whose memory is the host's
  int capability = 0;         // of an NVIDIA card: 90 for sm_90
  bool is_processor = false;  // behind OpenCL, where it poses as a card
  // The bytes of one OpenCL buffer, which is often a quarter of the card. No number can be longer.
  u64 max_buffer = UINT64_MAX;
  // An OpenCL device is timed when it is first opened. The bus of any other is taken to be like an H100's.
  std::optional<double> measured_slowness = {};
  double bus_byte_seconds = 0.021e-9;

  // Of a GPU: its time over an H100's.
  double slowness() const { return measured_slowness.value_or(slowness_of_multiprocessors(multiprocessors)); }
  // See gpu::Queue::has_warps.
  bool has_warps() const { return device.kind == DeviceKind::cuda || capability != 0; }
};

// Makes the device ready for this thread. Throws a ResourceError that says why it cannot be used.
DeviceInfo open_device(Device device);

// Those of OpenCL's devices that are cards, the best first.
std::vector<DeviceInfo> best_cards_first(std::vector<DeviceInfo> devices);

// The cards that a name without an index stands for, the best first, without opening them. For "gpu" they are
// CUDA's, or else OpenCL's. A processor behind OpenCL is none.
std::vector<Device> cards_named(Device device);

// Opens the chosen device. "auto" is the first usable CUDA card, or else the best OpenCL card, if that would
// finish sooner than `threads` cores (0: all). The work would keep one core busy for `core_seconds`.
DeviceInfo open_fastest_device(DeviceChoice choice, double core_seconds, int threads);

// Names a card the world over, where its driver tells. Its index depends on which cards a process may see.
using CardUuid = std::array<char, 16>;
std::optional<CardUuid> card_uuid(Device device);

// The CPU, then every CUDA card that can be used, then the OpenCL devices.
std::vector<DeviceInfo> usable_devices();

}  // namespace pidigits
