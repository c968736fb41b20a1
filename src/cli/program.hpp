// The pidigits program: its commands, and what becomes of their errors.
#pragma once

#include "cli/options/command.hpp"

namespace pidigits::cli {

// The whole tree of commands.
Command program();

// Runs the command that the arguments name and returns the exit code.
int run_program(const Command& root, int argc, const char* const* argv);

}  // namespace pidigits::cli
