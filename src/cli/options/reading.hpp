// What the commands that read digit files share.
#pragma once

#include "cli/options/command.hpp"
#include "commands/read/read.hpp"

namespace pidigits::cli {

Option files_argument(std::vector<std::string>& paths);
Option starts_at_option(ReadOptions& options);
Option base_option(ReadOptions& options);
// --device, for commands that compute nothing. Every command takes it, so that a script can always pass it.
Option unused_device_option();

// Opens the files, and says on standard error what was skipped in them.
DigitFile open_and_tell(const std::vector<std::string>& paths, ReadOptions options, const Constant* constant,
                        bool quiet);

}  // namespace pidigits::cli
