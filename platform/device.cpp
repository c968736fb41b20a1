#include "platform/device.hpp"

#include <fmt/format.h>

#include <charconv>
#include <tuple>

#include "platform/cuda/cards.hpp"
#include "platform/error.hpp"
#include "platform/host.hpp"
#include "platform/opencl/devices.hpp"
#include "platform/threads.hpp"

namespace pidigits {
namespace {

constexpr double kCudaStartupSeconds = 0.35;  // an empty process, on an H100
// With compiled kernels in the cache, and without.
constexpr double kOpenClStartupSeconds = 1;
constexpr double kOpenClCompilingSeconds = 15;
// An H100 with the plain kernels computes pi as fast as so many cores.
constexpr double kCoresOfAnH100 = 200;

// Up to so many usable CUDA cards. A card that cannot be opened explains itself when it is asked for by name.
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

std::vector<DeviceInfo> opencl_cards() {
  if constexpr (kHasOpenCl) return best_cards_first(opencl::list_devices());
  return {};
}

// None where the cores would finish sooner, or where it cannot be used.
std::optional<DeviceInfo> faster_opencl_card([[maybe_unused]] double core_seconds,
                                             [[maybe_unused]] int cores) {
  if constexpr (kHasOpenCl) {
    if (core_seconds / cores <= kOpenClStartupSeconds) return std::nullopt;
    for (const DeviceInfo& card : opencl_cards()) {
      try {
        const int index = card.device.index;
        const double startup = opencl::has_been_used(index) ? kOpenClStartupSeconds : kOpenClCompilingSeconds;
        if (core_seconds / cores <= startup) continue;
        DeviceInfo opened = opencl::open_device(index);
        if (core_seconds * (1.0 / cores - opened.slowness() / kCoresOfAnH100) > startup) return opened;
      } catch (const ResourceError&) {
        continue;
      }
    }
  }
  return std::nullopt;
}

}  // namespace

DeviceChoice parse_device(std::string_view text) {
  if (text == "auto") return std::nullopt;
  if (text == "cpu") return Device{};
  if (text == "gpu") return Device{DeviceKind::cuda, 0, Device::Named::as_gpu};
  const std::string_view kind = text.substr(0, text.find(':'));
  Device device{kind == "opencl" ? DeviceKind::opencl : DeviceKind::cuda, 0,
                kind == text ? Device::Named::by_kind : Device::Named::by_index};
  bool valid = kind == kind_name(device.kind);
  if (valid && kind.size() < text.size()) {
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data() + kind.size() + 1, end, device.index);
    valid = error == std::errc{} && stop == end && device.index >= 0;
  }
  if (!valid)
    throw InputError(
        fmt::format("'{}' is not a device: use auto, cpu, gpu, cuda, cuda:I, opencl or opencl:I", text));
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

// A card's memory says more of its speed than anything else that OpenCL tells.
std::vector<DeviceInfo> best_cards_first(std::vector<DeviceInfo> devices) {
  std::erase_if(devices, [](const DeviceInfo& info) { return info.is_processor; });
  std::ranges::sort(devices, std::greater{}, [](const DeviceInfo& info) {
    return std::tuple(!info.integrated, info.memory, -info.device.index);
  });
  return devices;
}

std::vector<Device> cards_named(Device device) {
  std::vector<Device> cards;
  if constexpr (kHasCuda) {
    for (int index = 0; device.kind == DeviceKind::cuda && index < cuda::card_count(); ++index)
      cards.push_back({DeviceKind::cuda, index});
  }
  if (device.named == Device::Named::as_gpu ? usable_cards(1).empty() : device.kind == DeviceKind::opencl) {
    cards.clear();
    for (const DeviceInfo& card : opencl_cards()) cards.push_back(card.device);
  }
  return cards;
}

DeviceInfo open_device(Device device) {
  if (device.kind == DeviceKind::cpu) return describe_host();
  if (device.named == Device::Named::as_gpu) {
    if (const auto cards = usable_cards(1); !cards.empty()) return cards.front();
    if (const auto cards = opencl_cards(); !cards.empty()) return open_device(cards.front().device);
    throw DeviceError(
        "no GPU: neither CUDA nor OpenCL offers one. 'pidigits devices --device cuda' and "
        "'--device opencl' say why");
  }
  if (device.kind == DeviceKind::opencl && device.named == Device::Named::by_kind) {
    if (const auto cards = opencl_cards(); !cards.empty()) device = cards.front().device;
  }
  if (device.kind == DeviceKind::opencl) {
    if constexpr (kHasOpenCl) return opencl::open_device(device.index);
    throw DeviceError("this program was built without OpenCL: install its headers and build it again");
  }
  if constexpr (kHasCuda) return cuda::open_card(device.index);
  throw DeviceError("this program was built without CUDA: install the CUDA Toolkit and build it again");
}

DeviceInfo open_fastest_device(DeviceChoice choice, double core_seconds, int threads) {
  if (choice) return open_device(*choice);
  const int cores = thread_count(threads);
  if (core_seconds / cores <= kCudaStartupSeconds) return describe_host();
  if (const auto cards = usable_cards(1); !cards.empty()) return cards.front();
  if (const auto card = faster_opencl_card(core_seconds, cores)) return *card;
  return describe_host();
}

std::optional<CardUuid> card_uuid([[maybe_unused]] Device device) {
  if constexpr (kHasCuda) {
    if (device.kind == DeviceKind::cuda) return cuda::card_uuid(device.index);
  }
  if constexpr (kHasOpenCl) {
    if (device.kind == DeviceKind::opencl) return opencl::card_uuid(device.index);
  }
  return std::nullopt;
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
