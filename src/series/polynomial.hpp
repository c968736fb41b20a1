// Polynomials with integer coefficients of any length, on the host.
#pragma once

#include <concepts>
#include <string>
#include <vector>

#include "kernels/limbs/gmp_words.hpp"
#include "kernels/series/leaf.hpp"

namespace pidigits {

class Polynomial {
 public:
  // The constant term comes first.
  explicit Polynomial(std::vector<mpz_class> coefficients = {});
  // Implicit, so that a formula can say 6 * k - 1.
  Polynomial(const mpz_class& constant) : Polynomial(std::vector{constant}) {}
  template <std::integral Integer>
  Polynomial(Integer constant) : Polynomial(mpz_of(constant)) {}
  static Polynomial variable() { return Polynomial(std::vector<mpz_class>{0, 1}); }

  // -1 for zero, which has no coefficients.
  int degree() const { return static_cast<int>(coefficients_.size()) - 1; }
  const std::vector<mpz_class>& coefficients() const { return coefficients_; }
  mpz_class leading() const { return coefficients_.empty() ? 0 : coefficients_.back(); }
  // The greatest common divisor of the coefficients.
  mpz_class content() const;

  mpz_class operator()(const mpz_class& k) const;
  // f(k + by)
  Polynomial shifted(const mpz_class& by) const;

  friend Polynomial operator+(const Polynomial& f, const Polynomial& g);
  friend Polynomial operator*(const Polynomial& f, const Polynomial& g);
  friend Polynomial pow(const Polynomial& f, int exponent);
  friend Polynomial operator-(const Polynomial& f) { return f * -1; }
  friend Polynomial operator-(const Polynomial& f, const Polynomial& g) { return f + -g; }

  // Throws InputError where the coefficients are too long.
  PackedPolynomial packed() const;
  std::string text() const;

 private:
  std::vector<mpz_class> coefficients_;
};

// Every integer k > after at which f(k) has another sign than f(k - 1), in order. Zero is a sign of its own.
std::vector<mpz_class> sign_changes(const Polynomial& f, const mpz_class& after);

// The first k >= 1 with f(k) = 0, or 0.
mpz_class first_zero(const Polynomial& f);

// The slope a of each factor a k + b of f, where a and b are coprime, as often as it occurs.
std::vector<mpz_class> linear_factor_slopes(const Polynomial& f);

inline u64 bit_length(const mpz_class& x) { return x == 0 ? 0 : mpz_sizeinbase(x.get_mpz_t(), 2); }
// Of |x|, which is not zero.
double log2_of(const mpz_class& x);

}  // namespace pidigits
