// The text that the leaves of radix conversion write, and its tally.
#pragma once

#include <array>
#include <bit>

#include "kernels/limbs/limbs.hpp"
#include "kernels/limbs/residue.hpp"
#include "kernels/limbs/text.h"

namespace pidigits {

static_assert(std::endian::native == std::endian::little, "limbs of text are read as bytes");

struct DigitTally {
  Residue hash{0};  // of the digits, read as an integer
  std::array<u64, 16> counts{};

  // Takes in the tally of the `length` digits that follow.
  void append(const DigitTally& next, u64 length, int base) {
    hash = hash * Residue(base).power(length) + next.hash;
    for (std::size_t digit = 0; digit < counts.size(); ++digit) counts[digit] += next.counts[digit];
  }
};

}  // namespace pidigits
