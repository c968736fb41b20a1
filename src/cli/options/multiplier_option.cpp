#include "cli/options/multiplier_option.hpp"

#include <fmt/format.h>

#include "bigint/multiply/multiplier.hpp"
#include "cli/console.hpp"
#include "report/report.hpp"

namespace pidigits::cli {

Option multiplier_option(MultiplierChoice& choice, const std::string& by_default) {
  return choice_option(
      "--multiply",
      fmt::format("How to multiply; cufft is for CUDA, gmp for the CPU (default: {})", by_default),
      multiplier_names(), choice);
}

void warn_if_device_lacks(MultiplierChoice choice, const DeviceInfo& device) {
  const std::string wanted = multiplier_name(choice);
  const std::string used(choose_multiplier(device, choice, 1)->name());
  if (choice == MultiplierChoice::automatic || wanted == used) return;
  complain(fmt::format("--multiply {} has no effect on {}, which multiplies by {}", wanted,
                       device_id(device.device), used));
}

}  // namespace pidigits::cli
