// The engine's job for a request through the library or the Python module.
#pragma once

#include "engine/run.hpp"
#include "formula/constant.hpp"
#include "pidigits/pi.hpp"

namespace pidigits::library {

// A null constant stands for pi.
inline Job job_for(const Constant* constant, u64 places, int base, const PiOptions& options) {
  return {.digits = places,
          .base = base,
          .device = parse_device(options.device),
          .threads = options.threads,
          .constant = constant};
}

}  // namespace pidigits::library
