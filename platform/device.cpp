#include "platform/device.hpp"

#include <fmt/format.h>

#include <charconv>

#include "platform/cuda/cards.hpp"
#include "platform/error.hpp"
#include "platform/host.hpp"
#include "platform/opencl/devices.hpp"
#include "platform/threads.hpp"

namespace pidigits {
namespace {

constexpr double kGpuStartupSeconds = 0.35;  // an empty CUDA process, on an H100

// Up to `most` usable GPUs. A card that cannot be opened explains itself when it is asked for by name.
std::vector<DeviceInfo> usable_cards(std::size_t maximum) {
  std::vector<DeviceInfo> cards;
  if constexpr (kHasCuda) {
    for (int index = 0, count = cuda::card_count(); index < count && cards.size() < maximum; ++index) {
      try {
        cards.push_back(cuda::open_card(index));
      } catch (const ResourceError&) {
        continue;
      }
    }
  }
  return cards;
}

}  // namespace

DeviceChoice parse_device(std::string_view text) {
  if (text == "auto") return std::nullopt;
  if (text == "cpu") return Device{};
  const std::string_view kind = text.substr(0, text.find(':'));
  Device device{kind == "opencl" ? DeviceKind::opencl : DeviceKind::cuda, 0, text == "cuda"};
  bool valid = kind == kind_name(device.kind);
  if (valid && kind.size() < text.size()) {
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data() + kind.size() + 1, end, device.index);
    valid = error == std::errc{} && stop == end && device.index >= 0;
  }
  if (!valid)
    throw InputError(
        fmt::format("'{}' is not a device: use auto, cpu, cuda, cuda:I, opencl or opencl:I", text));
  return device;
}

std::string kind_name(DeviceKind kind) {
  if (kind == DeviceKind::cpu) return "cpu";
  return kind == DeviceKind::cuda ? "cuda" : "opencl";
}

std::string device_id(Device device) {
  if (device.kind == DeviceKind::cpu) return kind_name(device.kind);
  return fmt::format("{}:{}", kind_name(device.kind), device.index);
}

DeviceInfo open_device(Device device) {
  if (device.kind == DeviceKind::cpu) return describe_host();
  if (device.kind == DeviceKind::opencl) {
    if constexpr (kHasOpenCl) return opencl::open_device(device.index);
    throw DeviceError("this program was built without OpenCL: install its headers and build it again");
  }
  if constexpr (kHasCuda) return cuda::open_card(device.index);
  throw DeviceError("this program was built without CUDA: install the CUDA Toolkit and build it again");
}

DeviceInfo open_fastest_device(DeviceChoice choice, double core_seconds, int threads, OpenCl opencl) {
  if (choice && choice->kind == DeviceKind::opencl && opencl == OpenCl::refused) {
    throw InputError(
        "OpenCL runs only 'pidigits bbp' and 'pidigits baseline': use --device auto, cpu or cuda");
  }
  if (choice) return open_device(*choice);
  if (core_seconds / thread_count(threads) > kGpuStartupSeconds) {
    if (const auto cards = usable_cards(1); !cards.empty()) return cards.front();
  }
  return describe_host();
}

std::vector<DeviceInfo> usable_devices() {
  std::vector<DeviceInfo> devices = usable_cards(SIZE_MAX);
  devices.insert(devices.begin(), describe_host());
  if constexpr (kHasOpenCl) {
    for (const DeviceInfo& info : opencl::list_devices()) devices.push_back(info);
  }
  return devices;
}

}  // namespace pidigits
