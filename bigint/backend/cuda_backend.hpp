// The back end on the current CUDA card. This header needs no CUDA.
#pragma once

#include "bigint/backend/backend.hpp"

namespace pidigits {

std::unique_ptr<Backend> make_cuda_backend(const BackendSettings& settings);

}  // namespace pidigits
