// Checked digits of pi. Place 1 is the first digit after the point: the 1 of 3.14, or the 2 of 3.243f.
// Any number of threads may call these at once.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "pidigits/error.hpp"

namespace pidigits {

struct PiOptions {
  std::string device = "auto";  // whichever finishes sooner; or a device as Integer names it
  int threads = 0;              // of the CPU; 0 is all
  // Hears the share of the work that is done, from 0 to 1, on the calling thread. To cancel, throw: the work
  // stops, its memory is freed, and the exception reaches the caller.
  std::function<void(double done)> progress = {};
};

// Computes places 1 to `places` in base 10 or 16 and hands them to the sink in order, in pieces, without the
// "3.". They are truncated, and vouched for once this returns. The sink may throw too.
PIDIGITS_API void pi_digits(std::uint64_t places, int base, const std::function<void(std::string_view)>& sink,
                            const PiOptions& options = {});

// `count` hex digits from place `from`, without those before them.
PIDIGITS_API std::string bbp_digits(std::uint64_t from, std::uint64_t count, const PiOptions& options = {});

}  // namespace pidigits
