// One calculator for each device, shared by all threads. It is opened at its first use and never closed,
// since an Integer may be a static object.
#pragma once

#include <mutex>

#include "bigint/calculator.hpp"

namespace pidigits::library {

class SharedDevice {
 public:
  // "auto" is the first usable card, or else the CPU.
  static SharedDevice& named(std::string_view name);

  Device id() const { return calculator_.settings().device; }
  bool is_gpu() const { return id().kind != DeviceKind::cpu; }

  // Frees a buffer from any thread, even while the process exits.
  void release(Buffer& buffer) noexcept;

 private:
  friend class DeviceLock;
  explicit SharedDevice(const DeviceInfo& info);

  Calculator calculator_;
  std::recursive_mutex mutex_;  // a buffer may be released while the device is locked
};

// This thread's sole use of a device, for as long as the object lives.
class DeviceLock {
 public:
  explicit DeviceLock(SharedDevice& device) : device_(device), lock_(device.mutex_) {}
  DeviceLock(const DeviceLock&) = delete;
  DeviceLock& operator=(const DeviceLock&) = delete;

  SharedDevice& device() const { return device_; }
  Calculator& calculator() const { return device_.calculator_; }

 private:
  SharedDevice& device_;
  std::lock_guard<std::recursive_mutex> lock_;
};

}  // namespace pidigits::library
