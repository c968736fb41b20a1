// OpenCL 1.2's functions, looked up at run time so that the program starts without the library.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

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
  FUNCTION(CreateProgramWithSource);
  FUNCTION(EnqueueNDRangeKernel);
  FUNCTION(EnqueueReadBuffer);
  FUNCTION(EnqueueWriteBuffer);
  FUNCTION(GetDeviceIDs);
  FUNCTION(GetDeviceInfo);
  FUNCTION(GetEventProfilingInfo);
  FUNCTION(GetKernelWorkGroupInfo);
  FUNCTION(GetPlatformIDs);
  FUNCTION(GetProgramBuildInfo);
  FUNCTION(ReleaseCommandQueue);
  FUNCTION(ReleaseContext);
  FUNCTION(ReleaseEvent);
  FUNCTION(ReleaseKernel);
  FUNCTION(ReleaseMemObject);
  FUNCTION(ReleaseProgram);
  FUNCTION(RetainEvent);
  FUNCTION(SetKernelArg);
  FUNCTION(WaitForEvents);
#undef FUNCTION
};

// Throws ResourceError where the library is missing.
const Library& cl();

// Throws ResourceError where memory or the device is lacking, and CheckError for any other fault. `doing`
// names the call.
void check(cl_int status, const char* doing);

// Throws ResourceError where there is no such device.
cl_device_id device_at(int index);

template <class T>
T device_property(cl_device_id device, cl_device_info which) {
  T value{};
  check(cl().GetDeviceInfo(device, which, sizeof value, &value, nullptr), "asking about the device");
  return value;
}

}  // namespace pidigits::opencl
