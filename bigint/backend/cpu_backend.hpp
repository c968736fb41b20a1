// The back end on the CPU's cores, over GMP's mpn functions.
#pragma once

#include "bigint/backend/backend.hpp"

namespace pidigits {

std::unique_ptr<Backend> make_cpu_backend(const BackendSettings& settings);

}  // namespace pidigits
