#include "library/shared_device.hpp"

#include <limits>
#include <map>

#include "platform/error.hpp"

namespace pidigits::library {
namespace {

constexpr double kEndlessWork = std::numeric_limits<double>::infinity();

}  // namespace

SharedDevice& SharedDevice::named(std::string_view name) {
  DeviceChoice choice = parse_device(name);
  if (!choice) {
    static const Device best = open_fastest_device({}, kEndlessWork, 0).device;
    choice = best;
  }
  if (choice->kind == DeviceKind::opencl) throw InputError("an Integer lives on cpu or cuda, not on opencl");

  static std::mutex mutex;
  static auto& open = *new std::map<std::string, SharedDevice*>;
  const std::lock_guard lock(mutex);
  SharedDevice*& device = open[device_id(*choice)];
  if (device == nullptr) device = new SharedDevice(open_device(*choice));
  return *device;
}

SharedDevice::SharedDevice(const DeviceInfo& info)
    : calculator_(CalculatorSettings::of(info, MultiplierChoice::automatic, 0, info.free_memory)) {}

void SharedDevice::release(Buffer& buffer) noexcept {
  const std::lock_guard lock(mutex_);
  buffer = {};
}

}  // namespace pidigits::library
