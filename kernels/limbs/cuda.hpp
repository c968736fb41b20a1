// The kernels on limbs that need no transform. `scratch` holds carry_scratch(out) limbs.
#pragma once

#include "kernels/limbs/column.hpp"
#include "kernels/limbs/digit_leaf.hpp"
#include "kernels/series/leaf.hpp"

namespace pidigits::cuda {

// Adds each segment's spill to the next, and resolves the carries that follow.
void settle_carries(const Window& window);

void combine(const Combination& sum, u64* scratch);
void schoolbook(const Product& product, u64* scratch);

void sum_leaves(const Leaves& leaves);
void spell(const Limbs& text, const Limbs& fractions, int base);

// These wait for their answer, which they gather in `counters` on the device.
struct Counters {
  unsigned long long bits;
  unsigned long long residue[2];  // the sums of the blocks' low and high halves
  unsigned long long digits[16];
};
u64 bit_length(const Limbs& x, Counters* counters);
Residue residue(const Limbs& x, Counters* counters);
DigitTally tally(const Limbs& text, int base, Counters* counters);

}  // namespace pidigits::cuda
