#include "report/devices_report.hpp"

#include <fmt/format.h>

#include "engine/run.hpp"
#include "report/units.hpp"

namespace pidigits {

std::string devices_table(const std::vector<DeviceInfo>& devices) {
  constexpr std::string_view kLine = "{:<9} {:>9} {:>9} {:>16}  {}\n";
  std::string text = fmt::format(kLine, "id", "memory", "free", "most digits", "name");
  for (const DeviceInfo& info : devices) {
    const u64 digits = max_digits(Job{}, info);
    text += fmt::format(kLine, device_id(info.device), size_text(info.memory), size_text(info.free_memory),
                        digits == 0 ? "-" : count_text(digits), info.name);
  }
  return text + "More digits fit with a disk: add --swap DIR.\n";
}

Json devices_json(const std::vector<DeviceInfo>& devices) {
  std::vector<Json> rows;
  rows.reserve(devices.size());
  for (const DeviceInfo& info : devices) {
    rows.push_back(Json::object({{"id", device_id(info.device)},
                                 {"name", info.name},
                                 {"memory", info.memory},
                                 {"max_digits", max_digits(Job{}, info)}}));
  }
  return Json::object({{"devices", rows}});
}

}  // namespace pidigits
