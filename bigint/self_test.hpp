// Drivers have bugs, and the project cannot try them all. So on its first use an OpenCL device runs each
// kernel once, on small numbers, and must agree with the CPU. A run's own checks cover the other sizes.
#pragma once

#include "platform/device.hpp"

namespace pidigits {

// Throws DeviceError. It does nothing for a device that has passed before, or that is not OpenCL's.
void require_sound_device(Device device);

}  // namespace pidigits
