// This process, and the system that it runs on.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace pidigits {

// The program's name and its arguments. Empty where the system does not tell.
std::vector<std::string> command_line();

// The same from the arguments of main: in UTF-8, and as the user's shell has passed them.
std::vector<std::string> program_arguments(int argc, const char* const* argv);

// Keeps a system that would fall asleep during a long run from doing so, until the calling thread ends.
void keep_system_awake();

// "Linux 6.8.0 x86_64"
std::optional<std::string> operating_system();

// For a library whose threads and locks a child of fork must not rely on. Any of the three may be null. On a
// system without fork they are never called.
struct ForkHandlers {
  void (*before)() = nullptr;
  void (*in_parent)() = nullptr;
  void (*in_child)() = nullptr;
};
// False where there was no memory for them.
bool call_around_fork(const ForkHandlers& handlers);

}  // namespace pidigits
