#include "library/shared_device.hpp"

#include <limits>
#include <map>

#include "library/cuda_card.hpp"
#include "platform/error.hpp"

namespace pidigits::library {
namespace {

constexpr double kEndlessWork = std::numeric_limits<double>::infinity();

void select(Device device) {
  if constexpr (kHasCuda) {
    if (device.kind == DeviceKind::cuda) select_card(device.index);
  }
}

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

SharedDevice::SharedDevice(const DeviceInfo& info) : id_(info.device), backend_(make_backend(info)) {
  if constexpr (kHasCuda) {
    if (is_gpu()) keep_freed_memory(id_.index);
  }
  backend_->synchronize();
}

void SharedDevice::release(Buffer& buffer) noexcept {
  const std::lock_guard lock(mutex_);
  try {
    select(id_);
  } catch (const Error&) {
    // CUDA has shut down, or has a fault that the next turn reports.
  }
  buffer = {};
}

Turn::Turn(SharedDevice& device) : device_(device), lock_(device.mutex_) { select(device.id_); }

Turn::~Turn() {
  try {
    if (std::uncaught_exceptions() > exceptions_) backend().synchronize();
  } catch (const Error&) {
    // The first exception is on its way, and a fault that lasts shows in the next turn.
  }
}

}  // namespace pidigits::library
