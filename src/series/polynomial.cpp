#include "series/polynomial.hpp"

#include <cmath>

#include "platform/error.hpp"

namespace pidigits {
namespace {

// Above the absolute value of every root (Fujiwara).
mpz_class root_bound(const Polynomial& f) {
  u64 bits = 0;
  const u64 leading_bits = bit_length(f.leading()) - 1;
  for (int i = 0; i < f.degree(); ++i) {
    const u64 own_bits = std::max(bit_length(f.coefficients()[i]), leading_bits);
    bits = std::max(bits, ceil_div(own_bits - leading_bits, f.degree() - i));
  }
  return mpz_class(4) << gmp_count(bits);
}

// By Descartes' rule.
bool keeps_sign_from(const Polynomial& f, const mpz_class& first) {
  const std::vector<mpz_class> coefficients = f.shifted(first).coefficients();
  const int sign = sgn(coefficients.front());
  return sign != 0 && std::ranges::none_of(coefficients, [&](const mpz_class& c) { return sgn(c) == -sign; });
}

// f is monotonic between the sign changes of f(k + 1) - f(k), so bisection finds its own.
std::vector<mpz_class> sign_changes_within(const Polynomial& f, const mpz_class& first,
                                           const mpz_class& last) {
  if (f.degree() < 1 || first >= last || keeps_sign_from(f, first)) return {};
  std::vector<mpz_class> ends = sign_changes_within(f.shifted(1) - f, first, last - 1);
  ends.push_back(last);
  std::vector<mpz_class> changes;
  mpz_class low = first;
  for (const mpz_class& end : ends) {
    for (int sign = sgn(f(low)); sign != sgn(f(end)); sign = sgn(f(low))) {
      mpz_class high = end;
      while (high - low > 1) {
        const mpz_class middle = (low + high) >> 1;
        (sgn(f(middle)) == sign ? low : high) = middle;
      }
      changes.push_back(low = high);
    }
    low = end;
  }
  return changes;
}

// f / (k - root)
Polynomial without_root(const Polynomial& f, const mpz_class& root) {
  std::vector<mpz_class> quotient(f.coefficients().begin() + 1, f.coefficients().end());
  for (std::size_t i = quotient.size() - 1; i-- > 0;) quotient[i] += root * quotient[i + 1];
  return Polynomial(quotient);
}

}  // namespace

Polynomial::Polynomial(std::vector<mpz_class> coefficients) : coefficients_(std::move(coefficients)) {
  while (!coefficients_.empty() && coefficients_.back() == 0) coefficients_.pop_back();
}

mpz_class Polynomial::content() const {
  mpz_class common = 0;
  for (const mpz_class& coefficient : coefficients_) common = gcd(common, coefficient);
  return common;
}

mpz_class Polynomial::operator()(const mpz_class& k) const {
  mpz_class value = 0;
  for (int i = degree(); i >= 0; --i) {
    value *= k;
    value += coefficients_[i];
  }
  return value;
}

Polynomial Polynomial::shifted(const mpz_class& by) const {
  std::vector<mpz_class> result = coefficients_;
  for (int done = 0; done < degree(); ++done) {
    for (int i = degree() - 1; i >= done; --i)
      mpz_addmul(result[i].get_mpz_t(), by.get_mpz_t(), result[i + 1].get_mpz_t());
  }
  return Polynomial(std::move(result));
}

Polynomial operator+(const Polynomial& f, const Polynomial& g) {
  std::vector<mpz_class> sum = f.coefficients_;
  sum.resize(std::max(sum.size(), g.coefficients_.size()));
  for (int i = 0; i <= g.degree(); ++i) sum[i] += g.coefficients_[i];
  return Polynomial(std::move(sum));
}

Polynomial operator*(const Polynomial& f, const Polynomial& g) {
  std::vector<mpz_class> product(f.coefficients_.size() + g.coefficients_.size());
  for (int i = 0; i <= f.degree(); ++i) {
    for (int j = 0; j <= g.degree(); ++j) product[i + j] += f.coefficients_[i] * g.coefficients_[j];
  }
  return Polynomial(std::move(product));
}

PackedPolynomial Polynomial::packed() const {
  u64 width = 1;
  for (const mpz_class& coefficient : coefficients_)
    width = std::max(width, bit_length(coefficient) / kLimbBits + 1);
  if (width * coefficients_.size() > kMaxPolynomialLimbs)
    throw InputError("the series' coefficients are too long");
  PackedPolynomial packed{std::max(degree(), 0), static_cast<int>(width), {}};
  const mpz_class mask = (mpz_class(1) << gmp_count(width * kLimbBits)) - 1;
  for (int i = 0; i <= degree(); ++i) {
    const mpz_class bits = coefficients_[i] & mask;
    mpz_export(packed.limbs + i * width, nullptr, -1, sizeof(u64), 0, 0, bits.get_mpz_t());
  }
  return packed;
}

std::string Polynomial::text() const {
  std::string text = "[";
  for (const mpz_class& coefficient : coefficients_) text += coefficient.get_str() + ' ';
  return text + ']';
}

Polynomial pow(const Polynomial& f, int exponent) { return exponent == 0 ? 1 : f * pow(f, exponent - 1); }

std::vector<mpz_class> sign_changes(const Polynomial& f, const mpz_class& after) {
  return f.degree() < 1 ? std::vector<mpz_class>{} : sign_changes_within(f, after, root_bound(f));
}

mpz_class first_zero(const Polynomial& f) {
  if (f(1) == 0) return 1;
  for (const mpz_class& k : sign_changes(f, 1)) {
    if (f(k) == 0) return k;
  }
  return 0;
}

// A rational root's denominator divides the leading coefficient c of the primitive part. So c times the root
// is an integer, and a root of the monic c^(degree - 1) f(y / c).
std::vector<mpz_class> linear_factor_slopes(const Polynomial& f) {
  if (f.degree() < 1) return {};
  const mpz_class content = f.content();
  const mpz_class scale = f.leading() / content;
  std::vector<mpz_class> coefficients(f.degree() + 1, 1);
  mpz_class power = 1;
  for (int i = f.degree() - 1; i >= 0; --i, power *= scale)
    coefficients[i] = f.coefficients()[i] / content * power;
  Polynomial monic(coefficients);
  std::vector<mpz_class> slopes;
  for (const mpz_class& candidate : sign_changes(monic, -root_bound(monic))) {
    for (; monic(candidate) == 0; monic = without_root(monic, candidate))
      slopes.emplace_back(abs(scale) / gcd(scale, candidate));
  }
  return slopes;
}

double log2_of(const mpz_class& x) {
  mp_exp_t exponent = 0;
  const double fraction = mpz_get_d_2exp(&exponent, x.get_mpz_t());
  return std::log2(std::abs(fraction)) + static_cast<double>(exponent);
}

}  // namespace pidigits
