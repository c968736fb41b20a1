#include "platform/process.hpp"

#include <fmt/format.h>

#include "platform/shared_library.hpp"
#include "platform/windows/win32.hpp"

// The C runtime's own splitting of the command line. No public header declares it.
extern "C" int __wgetmainargs(int* count, wchar_t*** words, wchar_t*** environment, int expand_wildcards,
                              int* new_mode);

namespace pidigits {

std::vector<std::string> command_line() {
  int count = 0;
  int new_mode = 0;
  wchar_t** wide = nullptr;
  wchar_t** environment = nullptr;
  std::vector<std::string> words;
  if (__wgetmainargs(&count, &wide, &environment, 0, &new_mode) != 0) return words;
  for (int i = 0; i < count; ++i) words.push_back(win32::to_utf8(wide[i]));
  return words;
}

// Those of main are in the ANSI code page, and some runtimes have expanded the star of 2*pi in them.
std::vector<std::string> program_arguments(int /*argc*/, const char* const* /*argv*/) {
  return command_line();
}

// GetVersionEx would answer "Windows 8" to a program without a manifest.
std::optional<std::string> operating_system() {
  const auto get_version = SharedLibrary("ntdll.dll").find<LONG(WINAPI*)(OSVERSIONINFOW*)>("RtlGetVersion");
  OSVERSIONINFOW version{};
  version.dwOSVersionInfoSize = sizeof version;
  if (get_version == nullptr || get_version(&version) != 0) return std::nullopt;
  return fmt::format("Windows {}.{}.{} x86_64", version.dwMajorVersion, version.dwMinorVersion,
                     version.dwBuildNumber);
}

void keep_system_awake() { SetThreadExecutionState(ES_CONTINUOUS | ES_SYSTEM_REQUIRED); }

bool call_around_fork(const ForkHandlers& /*handlers*/) { return true; }

}  // namespace pidigits
