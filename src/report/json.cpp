#include "report/json.hpp"

#include <nlohmann/json.hpp>

namespace pidigits {

using Value = nlohmann::ordered_json;

Json::Json() : value_(std::make_shared<Value>()) {}
Json::Json(bool value) : Json() { *value_ = value; }
Json::Json(u64 value) : Json() { *value_ = value; }
Json::Json(i64 value) : Json() { *value_ = value; }
Json::Json(double value) : Json() { *value_ = value; }
Json::Json(const std::string& text) : Json() { *value_ = text; }

Json::Json(const std::vector<Json>& items) : Json() {
  *value_ = Value::array();
  for (const Json& item : items) value_->push_back(*item.value_);
}

Json Json::object(const std::vector<std::pair<std::string, Json>>& members) {
  Json result;
  *result.value_ = Value::object();
  for (const auto& [name, member] : members) (*result.value_)[name] = *member.value_;
  return result;
}

std::string Json::text() const { return value_->dump(2, ' ', false, Value::error_handler_t::replace) + '\n'; }

Json device_json(const DeviceInfo& device) {
  return Json::object({{"kind", kind_name(device.device.kind)}, {"name", device.name}});
}

}  // namespace pidigits
