// Finding OpenCL devices. This header needs no OpenCL.
#pragma once

#include "platform/device.hpp"

namespace pidigits::opencl {

// The devices of all platforms, numbered in the loader's order. Empty where OpenCL is not installed.
std::vector<DeviceInfo> list_devices();

// These throw ResourceError. Only the second creates the device's context, and knows its speed.
DeviceInfo describe_device(int index);
DeviceInfo open_device(int index);

// Whether an earlier run has opened it, and so has probably left compiled kernels in the cache.
bool has_been_used(int index);
bool has_doubles(int index);
std::optional<CardUuid> card_uuid(int index);

}  // namespace pidigits::opencl
