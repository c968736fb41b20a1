// The usable devices, and the most digits that each can do, as a table and as JSON.
#pragma once

#include <string>
#include <vector>

#include "platform/device.hpp"
#include "report/json.hpp"

namespace pidigits {

std::string devices_table(const std::vector<DeviceInfo>& devices);
Json devices_json(const std::vector<DeviceInfo>& devices);

}  // namespace pidigits
