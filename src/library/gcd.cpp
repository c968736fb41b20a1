// Greatest common divisors of Integers.
#include "bigint/integer/half_gcd.hpp"
#include "library/operands.hpp"
#include "pidigits/number_theory.hpp"

namespace pidigits {
namespace {

GcdExt gcd_of(const Integer& x, const Integer& y, bool cofactors) {
  using library::Number;
  library::SharedDevice& device = meeting_place(Number::of(x), Number::of(y));
  const u64 size = max_limbs(Number::of(x), Number::of(y));
  require_room_for_gmp(half_gcd_room(size));
  mpz_class a = abs(Number::of(x).to_mpz()), b = abs(Number::of(y).to_mpz());
  const bool swaps = a < b;
  if (swaps) a.swap(b);
  GcdResult result = HalfGcd::is_for_gmp(b) ? gmp_gcd(a, b, cofactors)
                                            : fast_gcd(library::DeviceLock(device, size).calculator(),
                                                       std::move(a), std::move(b), cofactors);
  if (swaps) result.s.swap(result.t);
  return {Number::from_mpz(device, std::move(result.g)), Number::from_mpz(device, result.s * x.sign()),
          Number::from_mpz(device, result.t * y.sign())};
}

}  // namespace

Integer gcd(const Integer& x, const Integer& y) { return gcd_of(x, y, false).g; }

GcdExt detail::gcdext(const Integer& x, const Integer& y) { return gcd_of(x, y, true); }

}  // namespace pidigits
