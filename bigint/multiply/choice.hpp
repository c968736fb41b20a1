#pragma once

namespace pidigits {

// The multiplier that a user asks for. A device that lacks it takes its default.
enum class MultiplierChoice { automatic, cufft, ntt, gmp };

}  // namespace pidigits
