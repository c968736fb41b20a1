#include "platform/process.hpp"

#include <fmt/format.h>
#include <pthread.h>
#include <sys/utsname.h>

#include <fstream>

namespace pidigits {

std::vector<std::string> command_line() {
  std::ifstream file("/proc/self/cmdline");
  std::vector<std::string> words;
  for (std::string word; std::getline(file, word, '\0');) words.push_back(word);
  return words;
}

std::vector<std::string> program_arguments(int argc, const char* const* argv) { return {argv, argv + argc}; }

// That is the desktop's business here, and systemd-inhibit's.
void keep_system_awake() {}

std::optional<std::string> operating_system() {
  utsname kernel{};
  if (uname(&kernel) != 0) return std::nullopt;
  return fmt::format("{} {} {}", kernel.sysname, kernel.release, kernel.machine);
}

bool call_around_fork(const ForkHandlers& handlers) {
  return pthread_atfork(handlers.before, handlers.in_parent, handlers.in_child) == 0;
}

}  // namespace pidigits
