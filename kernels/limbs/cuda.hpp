// The kernels on limbs that need no transform. `scratch` holds carry_scratch(out) limbs.
#pragma once

#include "kernels/limbs/column.hpp"
#include "kernels/limbs/digit_leaf.hpp"
#include "kernels/limbs/limb_divisor.hpp"

namespace pidigits::cuda {

class Stream;

// Adds each segment's overflow to the next, and resolves the carries that follow.
void settle_carries(const Stream& stream, const Window& window);

void combine(const Stream& stream, const Combination& sum, u64* scratch);
void combine_bits(const Stream& stream, const BitOperation& operation);
// Its scratch is that which the division states.
void divide_by_limb(const Stream& stream, const LimbDivision& division, u64* scratch);
// Each term has an operand of at most schoolbook::kMaxLimbs.
void multiply_by_schoolbook(const Stream& stream, Product product, u64* scratch);

void write_digits(const Stream& stream, const Limbs& text, const Limbs& fractions, int base);

// These wait for their answer, which they gather in `counters` on the device.
struct Counters {
  unsigned long long bits;
  unsigned long long residue[2];  // the sums of the blocks' low and high halves
  unsigned long long digits[16];
};
u64 bit_length(const Stream& stream, const Limbs& x, Counters* counters);
Residue residue(const Stream& stream, const Limbs& x, Counters* counters);
DigitTally tally(const Stream& stream, const Limbs& text, int base, Counters* counters);

}  // namespace pidigits::cuda
