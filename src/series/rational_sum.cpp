#include "series/rational_sum.hpp"

namespace pidigits {
namespace {

// If p(k) = q(k) x(k) - r(k) x(k + 1) for a polynomial x, each term cancels against the next, and x(1) is
// left. The coefficients of x are found from the highest down, as in long division.
std::optional<mpq_class> telescoped_sum(Polynomial p, const Polynomial& q, const Polynomial& r) {
  const Polynomial k = Polynomial::variable();
  mpq_class sum = 0;
  mpz_class scale = 1;  // by which p has been multiplied
  while (p.degree() >= 0) {
    const int degree = p.degree() - q.degree();
    if (degree < 0) return std::nullopt;
    const Polynomial image = q * pow(k, degree) - r * pow(k + 1, degree);
    if (image.degree() != p.degree()) return std::nullopt;
    scale *= image.leading();
    sum += mpq_class(p.leading()) / scale;
    p = image.leading() * p - p.leading() * image;
  }
  return sum;
}

// By Horner's rule, from the term at which r vanishes.
std::optional<mpq_class> finite_sum(const Polynomial& p, const Polynomial& q, const Polynomial& r) {
  constexpr int kMaxFiniteTerms = 10'000;
  const mpz_class last = first_zero(r);
  if (last == 0 || last > kMaxFiniteTerms) return std::nullopt;
  mpz_class numerator = 0;
  mpz_class denominator = 1;
  for (mpz_class k = last; k > 0; --k) {
    numerator = p(k) * denominator + r(k) * numerator;
    denominator *= q(k);
  }
  if (denominator == 0) return std::nullopt;
  return mpq_class(numerator) / denominator;
}

}  // namespace

std::optional<mpq_class> rational_sum(const Polynomial& p, const Polynomial& q, const Polynomial& r) {
  const std::optional<mpq_class> sum = telescoped_sum(p, q, r);
  return sum ? sum : finite_sum(p, q, r);
}

}  // namespace pidigits
