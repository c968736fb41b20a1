#include "platform/cuda/toolkit.hpp"

#include <cuda_runtime_api.h>
#include <fmt/format.h>

namespace pidigits::cuda {

std::string toolkit_version() {
  return fmt::format("{}.{}", CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10);
}

}  // namespace pidigits::cuda
