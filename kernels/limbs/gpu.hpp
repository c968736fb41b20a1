// The operations on limbs that need no transform, on a GPU. `scratch` holds carry_scratch(out) limbs.
#pragma once

#include "kernels/limbs/column.h"
#include "kernels/limbs/digit_leaf.hpp"
#include "kernels/limbs/limb_divisor.hpp"
#include "platform/gpu_queue.hpp"

namespace pidigits {

// The limbs behind Window::overflows, wherever the window begins.
u64 carry_scratch(const Limbs& out);
u64 carries_scratch(std::span<const Product> products);

Window window_of(const Limbs& out, u64 first, u64* scratch, u32 segment_limbs);

namespace gpu {

// A warp for each long segment of the window.
Grid segment_grid(const Window& window, double limb_picoseconds, u32 block_size = kBlock);
// Adds each segment's overflow to the next, and resolves the carries that follow.
void settle_carries(Queue& queue, std::span<const Window> windows);
inline void settle_carries(Queue& queue, const Window& window) { settle_carries(queue, {&window, 1}); }

void combine(Queue& queue, const Combination& sum, u64* scratch);
void combine_bits(Queue& queue, const BitOperation& operation);
// Its scratch is that which the division states.
void divide_by_limb(Queue& queue, const LimbDivision& division, u64* scratch);
// Each term has an operand of at most schoolbook::kMaxLimbs. The products' scratches follow one another.
void multiply_by_schoolbook(Queue& queue, std::span<const Product> products, u64* scratch);

void write_digits(Queue& queue, const Limbs& text, const Limbs& fractions, int base);

// These wait for their answer. `results` is room on the device for kReductionResults limbs.
inline constexpr u64 kReductionBlocks = 2048;  // enough to fill any card; each thread then takes many limbs
inline constexpr u64 kTallyResults = 17;       // of a block
inline constexpr u64 kReductionResults = kReductionBlocks * kTallyResults;
u64 bit_length(Queue& queue, const Limbs& x, u64* results);
Residue residue(Queue& queue, const Limbs& x, u64* results);
DigitTally tally(Queue& queue, const Limbs& text, int base, u64* results);

}  // namespace gpu
}  // namespace pidigits
