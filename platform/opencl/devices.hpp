// Finding OpenCL devices. This header needs no OpenCL.
#pragma once

#include "platform/device.hpp"

namespace pidigits::opencl {

// The devices of all platforms, numbered in the loader's order. Empty where OpenCL is not installed.
// Their `free_memory` is the largest buffer that they allow, as OpenCL does not say what is in use.
std::vector<DeviceInfo> list_devices();

// Creates the device's context. Throws ResourceError.
DeviceInfo open_device(int index);

}  // namespace pidigits::opencl
