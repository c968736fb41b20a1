// The JSON that every command writes.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "platform/device.hpp"

namespace pidigits {

using Json = nlohmann::ordered_json;

template <class T>
Json value_or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

// Indented, with a closing newline. A path need not be UTF-8, and such bytes become U+FFFD.
inline std::string json_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

// The "device" member of every result: {"kind": "cuda", "name": "..."}.
inline Json device_json(const DeviceInfo& device) {
  return {{"kind", kind_name(device.device.kind)}, {"name", device.name}};
}

}  // namespace pidigits
