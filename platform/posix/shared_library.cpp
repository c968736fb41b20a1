#include "platform/shared_library.hpp"

#include <dlfcn.h>

namespace pidigits {

const char* const kOpenClLibrary = "libOpenCL.so.1";
const char* const kNvmlLibrary = "libnvidia-ml.so.1";

SharedLibrary::SharedLibrary(const std::string& file)
    : file_(file), handle_(dlopen(file.c_str(), RTLD_LAZY)) {
  if (handle_ == nullptr) failure_ = dlerror();
}

void* SharedLibrary::address_of(const char* name) const { return dlsym(handle_, name); }

}  // namespace pidigits
