#include "platform/opencl/library.hpp"

#include <fmt/format.h>

#include "platform/error.hpp"
#include "platform/process.hpp"

namespace pidigits::opencl {
namespace {

bool lost_by_fork = false;

}  // namespace

SharedLibrary Library::open() {
  SharedLibrary file(kOpenClLibrary);
  if (!file.is_open())
    throw DeviceError(fmt::format("no OpenCL device: {} is not installed", kOpenClLibrary));
  if (!call_around_fork({.in_child = [] { lost_by_fork = true; }})) throw std::bad_alloc();
  return file;
}

// Never destroyed, since static objects may release their buffers while the process exits.
const Library& cl() {
  static const Library& library = *new Library;
  if (lost_by_fork) throw_lost_by_fork();
  return library;
}

bool is_lost_by_fork() { return lost_by_fork; }

void check(cl_int status, const char* doing) {
  switch (status) {
    case CL_SUCCESS:
      return;
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
    case CL_OUT_OF_HOST_MEMORY:
    case CL_INVALID_BUFFER_SIZE:
      throw ResourceError(fmt::format("OpenCL ran out of memory while {}", doing));
    case CL_DEVICE_NOT_AVAILABLE:
    case CL_COMPILER_NOT_AVAILABLE:
      throw ResourceError(fmt::format("the OpenCL device or its compiler was not available while {}", doing));
    case CL_OUT_OF_RESOURCES:  // drivers say this of memory, of a watchdog and of a faulty card alike
      throw ResourceError(fmt::format(
          "the OpenCL device gave up while {}: its memory ran out, or its driver was reset", doing));
    default:
      throw CheckError(fmt::format("OpenCL failed while {}: error {}", doing, status));
  }
}

// Mesa 22's clFinish waits only for commands that have not been flushed, so one more is queued.
cl_int finish(cl_command_queue queue) noexcept {
  if (lost_by_fork) return CL_DEVICE_NOT_AVAILABLE;
  const cl_int status = cl().EnqueueMarkerWithWaitList(queue, 0, nullptr, nullptr);
  return status != CL_SUCCESS ? status : cl().Finish(queue);
}

std::string device_text(cl_device_id device, cl_device_info which) {
  return asked_text("asking about the device", [&](auto room, char* letters, std::size_t* size) {
    return cl().GetDeviceInfo(device, which, room, letters, size);
  });
}

bool has_extension(cl_device_id device, std::string_view name) {
  return fmt::format(" {} ", device_text(device, CL_DEVICE_EXTENSIONS)).find(fmt::format(" {} ", name)) !=
         std::string::npos;
}

}  // namespace pidigits::opencl
