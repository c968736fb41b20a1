#include "checks/digit_hash.hpp"

#include "bigint/integer/natural.hpp"

namespace pidigits {
namespace {

Residue shifted_residue(Backend& backend, const Limbs& x, i64 shift) {
  return backend.residue(natural::shift(backend, x, shift));
}

}  // namespace

ExpectedHash expected_hash(Backend& backend, const Limbs& x, Residue x_residue, u64 digits, int base) {
  const i64 point = bits_of(x.size - 1);
  const auto places = static_cast<i64>(digits);
  if (base == 16) return {shifted_residue(backend, x, 4 * places - point), backend.residue(x) == x_residue};
  const Buffer scaled = natural::multiply(backend, x, natural::power(backend, 5, digits));
  return {shifted_residue(backend, scaled, places - point),
          backend.residue(scaled) == x_residue * Residue(5).power(digits)};
}

}  // namespace pidigits
