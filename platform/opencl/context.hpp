// An OpenCL device's context and programs. Threads may share it.
#pragma once

#include <map>
#include <mutex>

#include "platform/opencl/cache.hpp"
#include "platform/portable.hpp"

namespace pidigits::opencl {

struct Speed {
  double slowness;          // its time over an H100's
  double bus_byte_seconds;  // to download a byte
};

class Context {
 public:
  // Made on first use and kept for the life of the process, as loading a program takes long. Throws
  // DeviceError where the device lacks what the kernels need.
  static Context& of(int index);

  int index() const { return index_; }
  cl_device_id device() const { return device_; }
  cl_context handle() const { return context_.get(); }
  const Cache& cache() const { return cache_; }
  const Speed& speed() const { return speed_; }

  Owned<cl_command_queue> make_command_queue() const;
  // From the cache, or else compiled. Throws ResourceError with the compiler's log.
  cl_program program(const std::string& source, const std::string& options);

 private:
  explicit Context(int index);
  Owned<cl_program> load(const std::string& binary, const std::string& options) const;
  Owned<cl_program> compile(const std::string& source, const std::string& options) const;

  int index_;
  cl_device_id device_;
  Cache cache_;
  Owned<cl_context> context_;
  std::mutex programs_in_use_;
  std::map<std::string, Owned<cl_program>> programs_;  // by options and source
  Speed speed_{};
};

// From the start of one command to the end of another, by the device's clock. Waits for `last`.
double seconds_between(cl_event first, cl_event last);
// How long a command that is over had to wait for its start.
double seconds_in_queue(cl_event event);

}  // namespace pidigits::opencl
