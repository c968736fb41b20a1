// Turns a group of products into steps on spectra, for either multiplier: each distinct operand is
// transformed once, terms are summed before the inverse transform, and a result overwrites an operand that is
// used up.
#pragma once

#include <span>
#include <vector>

#include "kernels/limbs/limbs.hpp"
#include "kernels/limbs/steps.hpp"

namespace pidigits {

struct Schedule {
  explicit Schedule(std::span<const Product> products);

  std::vector<Limbs> operands;  // operand i is in slot i
  std::vector<u64> slots;       // how many spectra each holds: one for each item, or one that all share
  std::vector<Step> steps;
  std::vector<int> results;  // each product's slot
};

}  // namespace pidigits
