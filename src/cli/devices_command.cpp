// pidigits devices: what this machine can compute on, and how far.
#include <fmt/format.h>

#include <memory>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/json.hpp"
#include "cli/units.hpp"
#include "engine/run.hpp"

namespace pidigits::cli {
namespace {

struct DevicesOptions {
  DeviceChoice device;
  bool json = false;
};

// 0 on a device that the engine does not run on.
u64 max_digits(const DeviceInfo& info) {
  const DeviceKind kind = info.device.kind;
  return kind == DeviceKind::cpu || kind == DeviceKind::cuda ? most_digits(Job{}, info) : 0;
}

std::string table(const std::vector<DeviceInfo>& devices) {
  constexpr std::string_view kLine = "{:<9} {:>9} {:>9} {:>16}  {}\n";
  std::string text = fmt::format(kLine, "id", "memory", "free", "most digits", "name");
  for (const DeviceInfo& info : devices) {
    const u64 digits = max_digits(info);
    text += fmt::format(kLine, device_id(info.device), size_text(info.memory), size_text(info.free_memory),
                        digits == 0 ? "-" : count_text(digits), info.name);
  }
  return text + "More digits fit with a disk: add --swap DIR.\n";
}

Exit list_devices(const DevicesOptions& options) {
  const auto devices = options.device ? std::vector{open_device(*options.device)} : usable_devices();
  print(options.json ? devices_json(devices).text() : table(devices));
  return Exit::done;
}

}  // namespace

Json devices_json(const std::vector<DeviceInfo>& devices) {
  std::vector<Json> rows;
  rows.reserve(devices.size());
  for (const DeviceInfo& info : devices) {
    rows.push_back(Json::object({{"id", device_id(info.device)},
                                 {"name", info.name},
                                 {"memory", info.memory},
                                 {"max_digits", max_digits(info)}}));
  }
  return Json::object({{"devices", rows}});
}

Command devices_command() {
  const auto options = std::make_shared<DevicesOptions>();
  return {.name = "devices",
          .summary = "List the devices, and the most digits that each can do",
          .examples = {"pidigits devices",
                       "pidigits devices --device cuda    that card alone, or why it cannot be used"},
          .options = {device_option(options->device), json_flag(options->json)},
          .action = [options] { return list_devices(*options); }};
}

}  // namespace pidigits::cli
