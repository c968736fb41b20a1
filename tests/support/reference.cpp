#include "support/reference.hpp"

namespace pidigits::test {

Reference::Reference(Calculator& calculator, const Real& x) : Reference() {
  mpfr_set_z_2exp(value_, to_mpz(calculator, *x.mantissa).get_mpz_t(),
                  x.exponent - bits_of(x.mantissa->size - 1), MPFR_RNDN);
  if (x.negative) mpfr_neg(value_, value_, MPFR_RNDN);
}

double Reference::log2() const {
  mp_exp_t exponent = 0;
  const double fraction = mpfr_get_d_2exp(&exponent, value_, MPFR_RNDN);
  return std::log2(std::abs(fraction)) + static_cast<double>(exponent);
}

std::string Reference::truncated(u64 places, int base) const {
  mpz_class scaled;
  mpz_ui_pow_ui(scaled.get_mpz_t(), base, places);
  mpfr_get_z(scaled.get_mpz_t(), of(mpfr_mul_z, *this, scaled.get_mpz_t()), MPFR_RNDZ);
  mpz_abs(scaled.get_mpz_t(), scaled.get_mpz_t());
  std::string text = text_of(scaled, base, places + 1);
  return (mpfr_sgn(value_) < 0 ? "-" : "") + text.insert(text.size() - places, ".");
}

bool encloses(Calculator& calculator, const Real& x, const Reference& truth) {
  return Reference::of(mpfr_sub, Reference(calculator, x), truth).log2() <= x.log2_error();
}

RandomSeries::RandomSeries(Numbers& numbers) {
  const Polynomial k = Polynomial::variable();
  const auto integer = [&](u64 maximum) {
    return static_cast<i64>(maximum < 1000 && numbers.between(0, 1) == 0 ? numbers.between(1, maximum)
                                                                         : numbers.size(maximum)) *
           (numbers.between(0, 1) == 0 ? 1 : -1);
  };
  // A linear factor has no integer root unless it may vanish. The quadratic one dips, and has no real root.
  const auto product = [&](u64 degree, bool may_vanish) {
    Polynomial f = 1;
    while (static_cast<u64>(f.degree()) < degree) {
      const i64 slope = 2 + static_cast<i64>(numbers.size(6));
      const bool quadratic = f.degree() + 2 <= static_cast<int>(degree) && numbers.between(0, 4) == 0;
      const i64 offset = slope * integer(200) + (may_vanish && numbers.between(0, 9) == 0 ? 0 : 1);
      f = f * (quadratic ? pow(k - integer(200), 2) + numbers.size(50) : slope * k + offset);
    }
    return f;
  };
  const u64 degree = numbers.size(13) - 1;
  p = integer(u64{1} << 62) * product(numbers.between(0, degree + 1), true);
  q = product(degree, false);
  const bool slower = degree != 0 && numbers.between(0, 2) == 0;
  r = product(degree - (slower ? 1 : 0), true);
  const mpz_class r_lead = r.leading();
  r = r * q.leading() * (slower ? integer(300) : integer(3));
  q = q * r_lead * (slower ? 1 : 5 * integer(u64{1} << (numbers.size(40) - 1)));
}

}  // namespace pidigits::test
