// --multiply, for the commands that take it.
#pragma once

#include <string>

#include "bigint/multiply/choice.hpp"
#include "cli/options/command.hpp"

namespace pidigits::cli {

// `by_default` is what the help says of a command without the option.
Option multiplier_option(MultiplierChoice& choice, const std::string& by_default = "auto");

// A device that lacks the chosen multiplier takes its default one. This says so.
void warn_if_device_lacks(MultiplierChoice choice, const DeviceInfo& device);

}  // namespace pidigits::cli
