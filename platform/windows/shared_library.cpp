#include "platform/shared_library.hpp"

#include "platform/paths.hpp"
#include "platform/windows/win32.hpp"

namespace pidigits {

const char* const kOpenClLibrary = "OpenCL.dll";
const char* const kNvmlLibrary = "nvml.dll";

// By default Windows would first search the program's folder, which may be full of downloads.
SharedLibrary::SharedLibrary(const std::string& file) : file_(file) {
  const std::filesystem::path name = file;
  handle_ = name.has_parent_path()
                ? LoadLibraryExW(absolute_path(name).c_str(), nullptr, LOAD_WITH_ALTERED_SEARCH_PATH)
                : LoadLibraryExW(name.c_str(), nullptr, LOAD_LIBRARY_SEARCH_SYSTEM32);
  if (handle_ != nullptr) return;
  const std::error_code error = win32::last_error();
  failure_ = file + ": " + error.message();
}

void* SharedLibrary::address_of(const char* name) const {
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(handle_), name));
}

}  // namespace pidigits
