// NVML, which is part of NVIDIA's driver, opened at run time.
#pragma once

#include "platform/shared_library.hpp"

namespace pidigits {

class Nvml {
 public:
  Nvml() = default;
  // It stays loaded and initialised until the process ends.
  explicit Nvml(const char* library) : library_(library) {
    if (!call("nvmlInit_v2")) library_ = {};
  }

  // Whether the function is there, and succeeds.
  template <class... Arguments>
  bool call(const char* name, Arguments... arguments) const {
    const auto function = library_.find<int (*)(Arguments...)>(name);
    return function != nullptr && function(arguments...) == 0;
  }

 private:
  SharedLibrary library_;
};

}  // namespace pidigits
