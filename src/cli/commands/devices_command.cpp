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

Exit list_devices(const DevicesOptions& options) {
  const auto devices = options.device ? std::vector{open_device(*options.device)} : usable_devices();
  print(options.json ? json_text(devices_json(devices)) : devices_table(devices));
  return Exit::done;
}

}  // namespace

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
