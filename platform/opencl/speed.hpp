// How fast an OpenCL device is. Its properties do not tell, so it is timed once, and the cache keeps that.
#pragma once

#include "platform/opencl/context.hpp"

namespace pidigits::opencl {

Speed speed_of(Context& context);

// Whether an earlier run has timed it.
bool has_known_speed(cl_device_id device);

}  // namespace pidigits::opencl
