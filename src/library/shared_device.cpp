#include "library/shared_device.hpp"

#include <limits>
#include <map>

#include "platform/error.hpp"
#include "platform/process.hpp"

namespace pidigits::library {
namespace {

constexpr double kEndlessWork = std::numeric_limits<double>::infinity();

std::mutex opening;     // guards open_devices()
std::mutex discarding;  // guards each device's discarded_
thread_local std::function<void()> thread_poll;

// By name, "auto" included.
std::map<std::string, SharedDevice*>& open_devices() {
  static auto& devices = *new std::map<std::string, SharedDevice*>;
  return devices;
}

}  // namespace

SharedDevice& SharedDevice::named(std::string_view name) {
  const auto find_or_open = [](std::string_view wanted) -> SharedDevice& {
    [[maybe_unused]] static const bool handlers =
        call_around_fork({before_fork, [] { after_fork(false); }, [] { after_fork(true); }});
    const std::scoped_lock lock(opening);
    auto& open = open_devices();
    const std::string key(wanted);
    if (const auto found = open.find(key); found != open.end()) return *found->second;
    const DeviceInfo info = open_fastest_device(parse_device(wanted), kEndlessWork, 0);
    const std::string id = device_id(info.device);
    if (!open.contains(id)) open.emplace(id, new SharedDevice(info));
    return *(open[key] = open[id]);
  };
  if (name == "cpu") {
    static SharedDevice& cpu = find_or_open(name);
    return cpu;
  }
  return find_or_open(name);
}

SharedDevice::SharedDevice(const DeviceInfo& info)
    : id_(info.device),
      calculator_(std::make_unique<Calculator>(
          CalculatorSettings::of(info, MultiplierChoice::automatic, 0, info.free_memory))) {}

void SharedDevice::discard(std::shared_ptr<void> holder) noexcept {
  if (const std::unique_lock lock(mutex_, std::try_to_lock); lock && !interrupted_by_fork_)
    return holder.reset();
  try {
    const std::scoped_lock lock(discarding);
    discarded_.push_back(std::move(holder));
  } catch (const std::bad_alloc&) {  // no room even to note it down
    const std::scoped_lock lock(mutex_);
    holder.reset();
  }
}

void SharedDevice::before_fork() { std::lock(opening, discarding); }

// A child has lost every card, and the CPU's calculator too if another thread was using it.
void SharedDevice::after_fork(bool in_child) {
  if (in_child) {
    open_devices().erase("auto");
    for (const auto& [name, device] : open_devices()) {
      device->interrupted_by_fork_ |= device->is_gpu() || !device->mutex_.try_lock();
      new (&device->mutex_) std::recursive_mutex;
    }
  }
  opening.unlock();
  discarding.unlock();
}

DeviceLock::DeviceLock(SharedDevice& device, u64 size) : device_(device), lock_(device.mutex_) {
  if (device.interrupted_by_fork_) {
    if (device.is_gpu()) throw_lost_by_fork();
    // The old one stays, for the buffers that came from it.
    auto fresh = std::make_unique<Calculator>(calculator().settings());
    static_cast<void>(std::exchange(device.calculator_, std::move(fresh)).release());
    device.interrupted_by_fork_ = false;
  }
  calculator().on_work(thread_poll);
  {
    std::vector<std::shared_ptr<void>> discarded;
    const std::scoped_lock lock(discarding);
    discarded.swap(device.discarded_);
  }
  device.gauge_.update(calculator(), size);
}

void poll_between_products(std::function<void()> poll) { thread_poll = std::move(poll); }

}  // namespace pidigits::library
