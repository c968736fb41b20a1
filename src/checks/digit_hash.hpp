// The check of the radix conversion, by residues: no single wrong digit escapes it.
#pragma once

#include "bigint/integer/checker.hpp"

namespace pidigits {

inline constexpr Check kConversionCheck{"conversion", "the text with the binary value",
                                        "the digits' residue is not that of the binary value"};

// The residue of floor(x base^digits / B^fraction_limbs), found without converting x. Throws CheckError where
// x, or the product behind this, is not what its seal says.
Residue expected_hash(Calculator& calculator, const Sealed& x, u64 fraction_limbs, u64 digits, int base);

}  // namespace pidigits
