// One back end for each device, shared by all threads. It is opened at its first use and never closed, since
// an Integer may be a static object.
#pragma once

#include <exception>
#include <mutex>

#include "bigint/backend/backend.hpp"

namespace pidigits::library {

class SharedDevice {
 public:
  // "auto" is the first usable card, or else the CPU.
  static SharedDevice& named(std::string_view name);

  Device id() const { return id_; }
  bool is_gpu() const { return id_.kind != DeviceKind::cpu; }

  // Frees a buffer from any thread, even while the process exits.
  void release(Buffer& buffer) noexcept;

 private:
  friend class Turn;
  explicit SharedDevice(const DeviceInfo& info);

  Device id_;
  std::unique_ptr<Backend> backend_;
  std::recursive_mutex mutex_;  // a buffer may be released during a turn
};

// This thread's sole use of a device. Each thread queues work on a stream of its own, so none may be left
// when a turn ends: its last step must be one that waits.
class Turn {
 public:
  explicit Turn(SharedDevice& device);
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn();

  SharedDevice& device() const { return device_; }
  Backend& backend() const { return *device_.backend_; }

 private:
  SharedDevice& device_;
  std::lock_guard<std::recursive_mutex> lock_;
  int exceptions_ = std::uncaught_exceptions();
};

}  // namespace pidigits::library
