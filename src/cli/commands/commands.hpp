// Every command. Each is defined in the file of its name, and listed in program.cpp.
#pragma once

#include "cli/options/command.hpp"

namespace pidigits {
class Team;
}

namespace pidigits::cli {

// Two commands can share their work with a team.
Command compute_command(Team* team = nullptr);  // the root
Command bbp_command(Team* team = nullptr);

Command constants_command();
Command fraction_command();
Command devices_command();
Command stress_command();

Command baseline_command();
Command verify_command();
Command read_command();
Command stats_command();
Command search_command();
Command bench_command();

// `root` makes the tree of commands that this one is part of.
Command help_command(std::function<Command()> root);

}  // namespace pidigits::cli
