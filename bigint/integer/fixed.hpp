// Fixed-point reals: the top limb is the integer part, and an ulp is 1 in the lowest limb. Leaving off low
// limbs truncates a number, so each function takes operands of any size and returns `size` limbs.
//
// The divisor d and the radicand x lie within [2^-16, 2^16], the dividend is below 2^16, and size >= 8.
// Results are then within 2^41 ulps (Newton's iterations: Brent and Zimmermann, "Modern Computer
// Arithmetic", sections 3.4 and 3.5).
#pragma once

#include "bigint/calculator.hpp"

namespace pidigits::fixed {

inline constexpr u64 kMinSize = 8;

// The limbs of the estimate from which one of Newton's steps reaches `size`. All but its last are right. So
// only the low end of the step's residual is not zero.
constexpr u64 half_size(u64 size) { return size / 2 + 3; }
constexpr u64 residual_size(u64 size) { return size - (half_size(size) - 2); }

// The addend x, lined up with a number of `size` limbs and scaled by 2^shift.
inline Addend aligned(const Limbs& x, u64 size, i64 factor = 1, i64 shift = 0) {
  return {x, factor, bits_of(size) - bits_of(x.size) + shift};
}

// numerator / 2^halvings
Buffer constant(Calculator& calculator, u64 numerator, u64 size, int halvings = 0);

// x y, too small by under 2 ulps, without its `skip` leading limbs: what is known need not be computed.
Buffer multiply(Calculator& calculator, const Limbs& x, const Limbs& y, u64 size, u64 skip = 0);

// These two never exceed the true value.
Buffer reciprocal(Calculator& calculator, const Limbs& d, u64 size);
Buffer inverse_square_root(Calculator& calculator, const Limbs& x, u64 size);

// Newton's iteration without its last product: 1 / sqrt(x) is estimate (1 + residual / 2). They have
// half_size and residual_size limbs, and the residual is the low end of a number of `size` limbs.
struct RootEstimate {
  Buffer estimate, residual;
};
RootEstimate estimate_inverse_square_root(Calculator& calculator, const Limbs& x, u64 size);

Buffer divide(Calculator& calculator, const Limbs& dividend, const Limbs& d, u64 size);
Buffer square_root(Calculator& calculator, const Limbs& x, u64 size);

}  // namespace pidigits::fixed
