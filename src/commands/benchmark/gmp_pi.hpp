// The reference for `bench pi`: Chudnovsky's series as one would write it on GMP's integers.
#pragma once

#include <string>

#include "kernels/limbs/gmp_words.hpp"
#include "platform/portable.hpp"

namespace pidigits::bench {

// The series' integers are over twice as long as the result, which has 3.3 bits a digit.
inline constexpr u64 kMaxGmpDigits = std::min<u64>(10'000'000'000, kMaxGmpBits / 13);

// Decimal places 1 to `digits`. The series, the closing steps and the conversion all use the threads.
std::string gmp_pi(u64 digits, int threads);

}  // namespace pidigits::bench
