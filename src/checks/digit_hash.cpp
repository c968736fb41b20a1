#include "checks/digit_hash.hpp"

#include "bigint/integer/natural.hpp"

namespace pidigits {
namespace {

Residue shifted_residue(Calculator& calculator, const Limbs& x, i64 shift) {
  return calculator.backend().residue(natural::shift(calculator, x, shift));
}

}  // namespace

ExpectedHash expected_hash(Calculator& calculator, const Limbs& x, u64 fraction_limbs, Residue x_residue,
                           u64 digits, int base) {
  const i64 point = bits_of(fraction_limbs);
  const auto places = static_cast<i64>(digits);
  if (base == 16)
    return {shifted_residue(calculator, x, 4 * places - point), calculator.backend().residue(x) == x_residue};
  const Buffer scaled = natural::multiply(calculator, x, natural::power(calculator, 5, digits));
  return {shifted_residue(calculator, scaled, places - point),
          calculator.backend().residue(scaled) == x_residue * Residue(5).power(digits)};
}

}  // namespace pidigits
