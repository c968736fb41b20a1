// Products by GMP on several threads. A large batch is shared out by items; otherwise the operands are cut
// into blocks, so that the top of a tree keeps every core busy too.
#pragma once

#include <span>

#include "kernels/limbs/limbs.hpp"

namespace pidigits {

// Less work than this is done sooner by one thread.
inline constexpr u64 kLimbsWorthThreads = 2048;

void gmp_multiply(std::span<const Product> products, int threads);

// The limbs that the threads hold at once for those products, GMP's own scratch included.
u64 gmp_scratch(std::span<const Product> products, int threads);

}  // namespace pidigits
