// One calculator for each device, shared by all threads. It is opened at its first use and never closed,
// since an Integer may be a static object.
#pragma once

#include <functional>
#include <mutex>

#include "library/memory_gauge.hpp"

namespace pidigits::library {

class SharedDevice {
 public:
  // "auto" is the first usable card, or else the CPU.
  static SharedDevice& named(std::string_view name);

  Device id() const { return id_; }
  bool is_gpu() const { return id_.kind != DeviceKind::cpu; }

  // Numbers of up to so many limbs stay with GMP on the host. On the CPU that is as long as more threads
  // would not speed up their sums.
  u64 short_limbs() const { return is_gpu() ? 1 << 9 : 1 << 16; }

  // Destroys something that holds this device's buffers. Any thread may, even while the process exits. While
  // the device is busy, the thing is left to whoever locks it next.
  void discard(std::shared_ptr<void> holder) noexcept;

 private:
  friend class DeviceLock;
  explicit SharedDevice(const DeviceInfo& info);

  static void before_fork();
  static void after_fork(bool in_child);

  Device id_;
  std::unique_ptr<Calculator> calculator_;
  MemoryGauge gauge_;
  std::recursive_mutex mutex_;
  bool interrupted_by_fork_ = false;
  std::vector<std::shared_ptr<void>> discarded_;
};

// This thread's sole use of a device, for as long as the object lives.
class DeviceLock {
 public:
  // `size` is the limbs of the longest operand, where the work takes memory in proportion.
  explicit DeviceLock(SharedDevice& device, u64 size = 0);
  DeviceLock(const DeviceLock&) = delete;
  DeviceLock& operator=(const DeviceLock&) = delete;

  SharedDevice& device() const { return device_; }
  Calculator& calculator() const { return *device_.calculator_; }

 private:
  SharedDevice& device_;
  std::lock_guard<std::recursive_mutex> lock_;
};

// Has this thread's long operations call `poll` after each product. It may throw, to cancel them.
void poll_between_products(std::function<void()> poll);

}  // namespace pidigits::library
