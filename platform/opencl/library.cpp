#include "platform/opencl/library.hpp"

#include <fmt/format.h>

#include "platform/error.hpp"

namespace pidigits::opencl {

SharedLibrary Library::open() {
  SharedLibrary file("libOpenCL.so.1");
  if (!file.is_open()) throw DeviceError("no OpenCL device: libOpenCL.so.1 is not installed");
  return file;
}

// Never destroyed, since static objects may release their buffers while the process exits.
const Library& cl() {
  static const Library& library = *new Library;
  return library;
}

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
    default:
      throw CheckError(fmt::format("OpenCL failed while {}: error {}", doing, status));
  }
}

}  // namespace pidigits::opencl
