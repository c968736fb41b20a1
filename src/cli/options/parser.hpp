// Reads a command line against a tree of commands. The only user of CLI11.
#pragma once

#include "cli/options/command.hpp"

namespace pidigits::cli {

// Fills the options of the command that the arguments name, and returns what to do: that command's action,
// or printing the help or the version. Throws InputError.
Action parse_arguments(const Command& root, int argc, const char* const* argv);

}  // namespace pidigits::cli
