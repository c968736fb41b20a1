// The CUDA Toolkit that the program was built with. This header needs no CUDA.
#pragma once

#include <string>

namespace pidigits::cuda {

// "12.4"
std::string toolkit_version();

}  // namespace pidigits::cuda
