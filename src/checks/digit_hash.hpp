// The check modulo 2^61 - 1 of the radix conversion, which BBP cannot see. No single wrong digit escapes it,
// and other damage does so once in 2^61.
#pragma once

#include "bigint/calculator.hpp"

namespace pidigits {

struct ExpectedHash {
  Residue hash;  // of floor(x base^digits)
  bool sound;    // whether the product behind it passed a check of its own
};

// What the digits of x / B^fraction_limbs must hash to, found without converting it. `x_residue` is the
// residue that x had when it was checked.
ExpectedHash expected_hash(Calculator& calculator, const Limbs& x, u64 fraction_limbs, Residue x_residue,
                           u64 digits, int base);

}  // namespace pidigits
