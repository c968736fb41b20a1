#include "checks/power.hpp"

namespace pidigits {

// x = (a / b)^(p / q) where x^q b^p = a^p. An even q hides the sign.
bool may_be_power(const RealArithmetic& reals, const Real& x, const mpq_class& base,
                  const mpq_class& exponent) {
  const mpq_class ratio = exponent < 0 ? mpq_class(1 / base) : base;
  const mpz_class p = abs(exponent.get_num());
  const auto to_p = [&](const mpz_class& n) {
    return reals.power(reals.integer(n.get_mpz_t()), p.get_mpz_t());
  };
  const Real power = reals.power(x, exponent.get_den_mpz_t());
  const Real left = reals.multiply(power, to_p(ratio.get_den()));
  return reals.subtract(left, to_p(ratio.get_num())).may_be_zero() && x.negative == (base < 0 && p % 2 != 0);
}

}  // namespace pidigits
