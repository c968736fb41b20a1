// When, how and with what a result was made, for records that others will read.
#pragma once

#include <string>

#include "platform/device.hpp"
#include "report/json.hpp"

namespace pidigits {

// "2026-03-14T15:09:26Z"
std::string utc_now();

// {"compiler", "cuda", "gmp"}: versions, with null for CUDA in a build without it.
Json build_json();

// {"os", "processor", "memory"}: the host, whatever the device. It does not name the machine or its user.
Json system_json();

// The version of NVIDIA's driver, such as "550.54.15", for a CUDA card. Otherwise null.
Json driver_json(const DeviceInfo& device);

}  // namespace pidigits
