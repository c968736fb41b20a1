// The engine's job for a request through the library or the Python module.
#pragma once

#include "engine/run.hpp"
#include "formula/constant.hpp"
#include "pidigits/constants.hpp"
#include "platform/error.hpp"

namespace pidigits::library {

// A null constant stands for pi.
inline Job job_for(const Constant* constant, u64 places, int base, const PiOptions& options) {
  if (places == 0) throw InputError("a job needs at least one digit");
  return {.digits = places,
          .base = base,
          .device = parse_device(options.device),
          .threads = options.threads,
          .constant = constant};
}

// numerator 2^exponent / denominator
struct ScaledFraction {
  Integer numerator, denominator;
  i64 exponent;
};

// A number whose nearest binary floating-point number of so many bits is the constant's.
ScaledFraction stand_in_for_rounding(const Constant& constant, u64 bits, const PiOptions& options);

}  // namespace pidigits::library
