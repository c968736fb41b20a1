// Integers beside GMP's.
#pragma once

#include "pidigits/gmp.hpp"
#include "support/numbers.hpp"

namespace pidigits::test {

inline std::string here() { return device_id(device()); }

inline mpz_class mpz(const Integer& x) {
  mpz_class out;
  to_mpz(out.get_mpz_t(), x);
  return out;
}

inline mpz_class signed_number(Numbers& numbers, u64 max_limbs) {
  const mpz_class x = numbers.number(numbers.size(max_limbs), numbers.pattern());
  return numbers.between(0, 1) == 0 ? x : -x;
}

// The limbs from which a number of the device under test is no longer left to GMP.
inline u64 long_limbs() { return device().kind == DeviceKind::cpu ? 70'000 : 600; }

}  // namespace pidigits::test
