// OpenCL with errors as exceptions and resources as objects. Grids have one dimension.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <type_traits>

#include "platform/opencl/library.hpp"
#include "platform/portable.hpp"

namespace pidigits::opencl {

// Destructors cannot throw. A fault that lasts is reported by the next checked call.
struct Release {
  void operator()(cl_context context) const { cl().ReleaseContext(context); }
  void operator()(cl_command_queue queue) const { cl().ReleaseCommandQueue(queue); }
  void operator()(cl_program program) const { cl().ReleaseProgram(program); }
  void operator()(cl_kernel kernel) const { cl().ReleaseKernel(kernel); }
  void operator()(cl_mem buffer) const { cl().ReleaseMemObject(buffer); }
  void operator()(cl_event event) const { cl().ReleaseEvent(event); }
};

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Release>;

using Buffer = Owned<cl_mem>;
using Event = Owned<cl_event>;

// As a kernel's argument: memory that a work-group shares.
struct Local {
  std::size_t bytes;
};

struct Kernel {
  const char* name;
  Owned<cl_kernel> handle;
  u64 largest_group;  // a power of two, up to 256
};

struct Grid {
  u64 groups;
  u64 group_size;
};

// From the start of one command to the end of another, by the device's clock. Waits for `last`.
double seconds_between(const Event& first, const Event& last);
inline double seconds_of(const Event& event) { return seconds_between(event, event); }

// A device's context, its programs, and one queue that runs commands in order. Threads may share it.
class Queue {
 public:
  // Made on first use and kept for the life of the process, as compiling a program takes long.
  static Queue& of(int index);

  cl_device_id device() const { return device_; }

  // Throws ResourceError where the device has no doubles.
  void require_doubles() const;

  // `name` is also the kernel's row in a profile, and must last as long.
  Kernel kernel(const std::string& source, const char* name);
  Buffer allocate(std::size_t bytes) const;

  // Both wait for the copy.
  Event upload(const Buffer& to, const void* from, std::size_t bytes) const;
  Event download(void* to, const Buffer& from, std::size_t bytes) const;

  template <class... Arguments>
  Event launch(const Kernel& kernel, Grid grid, const Arguments&... arguments) const {
    cl_uint position = 0;
    (pass(kernel, position++, arguments), ...);
    return enqueue(kernel, grid);
  }

 private:
  explicit Queue(int index);
  Owned<cl_program> compile(const std::string& source) const;
  Event enqueue(const Kernel& kernel, Grid grid) const;

  static void pass_bytes(const Kernel& kernel, cl_uint position, std::size_t bytes, const void* value);
  static void pass(const Kernel& kernel, cl_uint position, const Buffer& buffer);
  static void pass(const Kernel& kernel, cl_uint position, Local local) {
    pass_bytes(kernel, position, local.bytes, nullptr);
  }
  template <class Number>
  static void pass(const Kernel& kernel, cl_uint position, Number number) {
    pass_bytes(kernel, position, sizeof number, &number);
  }

  int index_;
  cl_device_id device_;
  Owned<cl_context> context_;
  Owned<cl_command_queue> queue_;
  std::mutex programs_in_use_;
  std::map<std::string, Owned<cl_program>> programs_;  // by source
};

}  // namespace pidigits::opencl
