// Division of a long number by one limb.
#pragma once

#include "kernels/limbs/divisor.h"
#include "kernels/limbs/limbs.hpp"

namespace pidigits {

// Not of zero.
inline LimbDivisor limb_divisor(u64 d) {
  const int shift = std::countl_zero(d);
  return {d << shift, static_cast<u64>(~u128{0} / (d << shift)), shift, 0};
}

// The quotient has the size of x, and the remainder one limb.
struct LimbDivision {
  Limbs quotient, remainder, x;
  u64 divisor;

  // In limbs: one for each run of x, one for each run of those, and so on.
  u64 scratch() const { return round_up(x.size / (kDivisionRunLimbs - 1) + kLimbBits, 32); }
};

}  // namespace pidigits
