// The memory that each back end needs beside its operands. It is known without the device, for planning.
#pragma once

#include "bigint/backend/backend.hpp"

namespace pidigits {

// Bytes outside the arena: a GPU's tables and counters, or the host's code and stacks.
u64 fixed_bytes(const BackendSettings& settings);

// In limbs.
u64 combination_scratch(const BackendSettings& settings, const Combination& sum);

// In limbs, or UINT64_MAX for products that no transform holds.
u64 product_scratch(const BackendSettings& settings, std::span<const Product> products);

// The part of that which comes first on a GPU, for the carries of any one product.
u64 carries_scratch(std::span<const Product> products);

// Whether a GPU multiplies these limb by limb, for lack of a long operand on both sides.
bool is_schoolbook(Multiplier multiplier, std::span<const Product> products);

}  // namespace pidigits
