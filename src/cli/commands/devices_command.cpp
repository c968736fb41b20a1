// pidigits devices: what this machine can compute on, and how far.
#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/console.hpp"
#include "report/devices_report.hpp"

namespace pidigits::cli {
namespace {

struct DevicesOptions {
  DeviceChoice device;
  bool json = false;
};

// A name without an index stands for all of its kind. Opening one says why there is none.
std::vector<DeviceInfo> devices_named(DeviceChoice choice) {
  if (!choice) return usable_devices();
  const DeviceInfo chosen = open_device(*choice);
  if (choice->named != Device::Named::by_kind) return {chosen};
  std::vector<DeviceInfo> devices = usable_devices();
  std::erase_if(devices, [&](const DeviceInfo& info) { return info.device.kind != choice->kind; });
  return devices;
}

Exit list_devices(const DevicesOptions& options) {
  const std::vector<DeviceInfo> devices = devices_named(options.device);
  print(options.json ? json_text(devices_json(devices)) : devices_table(devices));
  return Exit::done;
}

}  // namespace

Command devices_command() {
  const auto options = std::make_shared<DevicesOptions>();
  return {.name = "devices",
          .summary = "List the devices, and the most digits that each can do",
          .examples = {"pidigits devices",
                       "pidigits devices --device cuda    those cards alone, or why none can be used"},
          .options = {device_option(options->device), json_flag(options->json)},
          .action = [options] { return list_devices(*options); }};
}

}  // namespace pidigits::cli
