// The reference for `bench pi`: Chudnovsky's series as one would write it on GMP's integers.
#pragma once

#include <string>

#include "platform/portable.hpp"

namespace pidigits::bench {

// GMP's integers end at 2^37 bits, and the series' are over twice as long as the result.
inline constexpr u64 kMaxGmpDigits = 10'000'000'000;

// Decimal places 1 to `digits`. The series, the closing steps and the conversion all use the threads.
std::string gmp_pi(u64 digits, int threads);

}  // namespace pidigits::bench
