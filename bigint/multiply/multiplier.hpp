#pragma once

namespace pidigits {

// How a GPU multiplies long numbers. The CPU always uses GMP.
enum class Multiplier { automatic, cufft, ntt };

}  // namespace pidigits
