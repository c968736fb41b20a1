#include "checks/digit_hash.hpp"

#include "bigint/integer/natural.hpp"

namespace pidigits {

// 10^n = 5^n 2^n
Residue expected_hash(Calculator& calculator, const Sealed& x, u64 fraction_limbs, u64 digits, int base) {
  const Checker checker(calculator, true);
  const auto hash_of_shifted = [&](const Sealed& scaled, u64 bits) {
    const Residue hash = checker.shifted(scaled, static_cast<i64>(bits) - bits_of(fraction_limbs));
    checker.confirm(scaled, kConversionCheck);
    return hash;
  };
  if (base == 16) return hash_of_shifted(x, 4 * digits);
  const SealedBuffer power{natural::power(calculator, 5, digits), Residue(5).power(digits)};
  return hash_of_shifted(checker.multiply(x, power, x.size + power.size), digits);
}

}  // namespace pidigits
