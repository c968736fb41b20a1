// OpenCL 1.2's functions, looked up at run time so that the program starts without the library. Errors
// become exceptions, and handles objects.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <CL/cl_ext.h>

#include <memory>
#include <string>
#include <type_traits>

#include "platform/shared_library.hpp"

namespace pidigits::opencl {

class Library {
  static SharedLibrary open();
  SharedLibrary file_ = open();

 public:
#define FUNCTION(name) decltype(&cl##name) name = file_.require<decltype(&cl##name)>("cl" #name)
  FUNCTION(BuildProgram);
  FUNCTION(CreateBuffer);
  FUNCTION(CreateCommandQueue);
  FUNCTION(CreateContext);
  FUNCTION(CreateKernel);
  FUNCTION(CreateProgramWithBinary);
  FUNCTION(CreateProgramWithSource);
  FUNCTION(EnqueueCopyBuffer);
  FUNCTION(EnqueueMapBuffer);
  FUNCTION(EnqueueMarkerWithWaitList);
  FUNCTION(EnqueueNDRangeKernel);
  FUNCTION(EnqueueReadBuffer);
  FUNCTION(EnqueueUnmapMemObject);
  FUNCTION(EnqueueWriteBuffer);
  FUNCTION(Finish);
  FUNCTION(Flush);
  FUNCTION(GetDeviceIDs);
  FUNCTION(GetDeviceInfo);
  FUNCTION(GetEventProfilingInfo);
  FUNCTION(GetExtensionFunctionAddressForPlatform);
  FUNCTION(GetPlatformIDs);
  FUNCTION(GetProgramBuildInfo);
  FUNCTION(GetProgramInfo);
  FUNCTION(ReleaseCommandQueue);
  FUNCTION(ReleaseContext);
  FUNCTION(ReleaseEvent);
  FUNCTION(ReleaseKernel);
  FUNCTION(ReleaseMemObject);
  FUNCTION(ReleaseProgram);
  FUNCTION(SetKernelArg);
  FUNCTION(WaitForEvents);
#undef FUNCTION
};

// Throws DeviceError where the library is missing, or was in use before a fork.
const Library& cl();
// A child of fork has lost the driver's threads, and must not even release what its parent made.
bool is_lost_by_fork();

// Throws ResourceError where memory or the device is lacking, and CheckError for any other fault. `doing`
// names the call.
void check(cl_int status, const char* doing);

// Waits for all commands of the queue, and gives the status.
cl_int finish(cl_command_queue queue) noexcept;

// Destructors cannot throw. A fault that lasts is reported by the next checked call.
struct Release {
  void operator()(cl_context context) const { call(&Library::ReleaseContext, context); }
  void operator()(cl_command_queue queue) const { call(&Library::ReleaseCommandQueue, queue); }
  void operator()(cl_program program) const { call(&Library::ReleaseProgram, program); }
  void operator()(cl_kernel kernel) const { call(&Library::ReleaseKernel, kernel); }
  void operator()(cl_mem buffer) const { call(&Library::ReleaseMemObject, buffer); }
  void operator()(cl_event event) const { call(&Library::ReleaseEvent, event); }

  static void call(auto function, auto... arguments) {
    if (!is_lost_by_fork()) static_cast<void>((cl().*function)(arguments...));
  }
};

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Release>;

// Calls a function that returns a handle and reports through its last argument.
template <class Function, class... Arguments>
auto create(const char* doing, Function function, Arguments... arguments) {
  cl_int status = CL_SUCCESS;
  auto* handle = function(arguments..., &status);
  check(status, doing);
  return Owned<decltype(handle)>(handle);
}

// A text is asked for twice: for its size, then for its letters. ask(room, letters, size) gives a status.
template <class Ask>
std::string asked_text(const char* doing, const Ask& ask) {
  std::size_t size = 0;
  check(ask(0, nullptr, &size), doing);
  std::string text(size, '\0');
  if (size != 0) check(ask(size, text.data(), nullptr), doing);
  return text.c_str();
}

template <class T>
T device_property(cl_device_id device, cl_device_info which) {
  T value{};
  check(cl().GetDeviceInfo(device, which, sizeof value, &value, nullptr), "asking about the device");
  return value;
}

std::string device_text(cl_device_id device, cl_device_info which);
bool has_extension(cl_device_id device, std::string_view name);

// Throws DeviceError where there is no such device.
cl_device_id device_at(int index);

}  // namespace pidigits::opencl
