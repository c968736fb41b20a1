// JSON values to print. The only user of nlohmann-json, whose header costs each file seconds to compile.
#pragma once

#include <concepts>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "platform/device.hpp"

namespace pidigits {

// Json::object({{"from", 1}, {"digits", "243f"}}). A vector becomes an array, and an empty optional null.
class Json {
 public:
  Json();  // null
  Json(bool value);
  Json(u64 value);
  Json(i64 value);
  Json(double value);
  Json(const std::string& text);
  Json(const char* text) : Json(std::string(text)) {}
  Json(const std::vector<Json>& items);

  template <std::integral T>
  Json(T value) : Json(static_cast<std::conditional_t<std::is_signed_v<T>, i64, u64>>(value)) {}
  template <class T>
  Json(const std::optional<T>& value) : Json(value ? Json(*value) : Json()) {}
  template <class T>
  Json(const std::vector<T>& items) : Json(std::vector<Json>(items.begin(), items.end())) {}

  // The members keep their order.
  static Json object(const std::vector<std::pair<std::string, Json>>& members);

  // Indented, with a closing newline.
  std::string text() const;

 private:
  std::shared_ptr<nlohmann::ordered_json> value_;
};

// The "device" member of every result: {"kind": "cuda", "name": "..."}.
Json device_json(const DeviceInfo& device);

}  // namespace pidigits
