#include "formula/special.hpp"

#include <numbers>

#include "bigint/real/functions.hpp"
#include "formula/bit_burst.hpp"
#include "series/power_series.hpp"

namespace pidigits {
namespace {

using std::numbers::ln2;

// 2^twos 5^fives, whose logarithm is at hand.
struct SmoothNumber {
  i64 twos, fives;
  u64 value;
};

SmoothNumber smooth_number_from(double minimum) {
  SmoothNumber best{0, 0, UINT64_MAX};
  for (SmoothNumber odd{0, 0, 1}; odd.fives <= 12; ++odd.fives, odd.value *= 5) {
    SmoothNumber n = odd;
    for (; static_cast<double>(n.value) < minimum; n.value *= 2) ++n.twos;
    if (n.value < best.value) best = n;
  }
  return best;
}

// The sum over k >= 0 of n^k / (x (x + 1) ... (x + k)).
Real incomplete_gamma_sum(const SeriesContext& context, const mpq_class& x, const mpz_class& n, u64 size) {
  constexpr u64 kMaxLeafBits = 900;  // longer terms would be slow in the leaves' kernels
  const mpz_class& p = x.get_num();
  const mpz_class& q = x.get_den();
  if (bit_length(q) <= kMaxLeafBits)
    return sum_series(context, Series(q, p + q * (Polynomial::variable() - 1), mpz_class(n * q)), size);
  const RealArithmetic reals(context.calculator, size);
  const PowerSeries series{ExactNumber::of(context.calculator, n * q), false, q, p};
  const Fraction sum = sum_power_series(reals, series);
  return reals.divide(reals.multiply(sum.numerator, reals.integer(q.get_mpz_t())),
                      reals.multiply(sum.denominator, reals.integer(p.get_mpz_t())));
}

// For x in (0, 1).
Real integer_to(const RealArithmetic& reals, const mpz_class& n, const mpq_class& x) {
  const mpz_class& p = x.get_num();
  const mpz_class& q = x.get_den();
  const Real base = reals.integer(n.get_mpz_t());
  if (is_short(x))
    return reals.multiply(
        base, reals.power(real::inverse_root(reals, base, low_limb(q)), mpz_class(q - p).get_mpz_t()));
  const Real product = reals.multiply(real::log(reals, base, log2_of(n)), reals.integer(p.get_mpz_t()));
  return real::exp(reals, reals.divide(product, reals.integer(q.get_mpz_t())), std::log2(log2_of(n)));
}

}  // namespace

// Brent and McMillan, "Some new algorithms for high-precision computation of Euler's constant". With the
// harmonic numbers h(k), and sums from k = 0,
//   A = sum h(k) (n^k / k!)^2,   B = sum (n^k / k!)^2,   C = sum over k < 2n of (2k)!^3 / (k!^4 (16n)^2k) /
//   4n.
// A / B - log n is within pi e^-4n of the constant. Less C / B^2 it is within 24 e^-8n (Brent and Johansson,
// "A bound for the error term in the Brent-McMillan algorithm").
Real euler_constant(const EulerContexts& contexts, Role role, const Real& log_2, const Real& log_5,
                    u64 size) {
  const RealArithmetic reals(contexts.main.calculator, size);
  const double nats_per_n = role == Role::primary ? 8 : 4;
  const SmoothNumber smooth = smooth_number_from(static_cast<double>(bits_of(size)) * ln2 / nats_per_n);
  const mpz_class n = mpz_of(smooth.value);
  const Polynomial k = Polynomial::variable();
  const Polynomial n_squared = mpz_class(n * n);
  auto [b, a] =
      sum_harmonic_series(contexts.main, Series(n_squared, k * k, n_squared, {.harmonic = true}), size);
  b = reals.add(b, reals.integer(1));
  Real value = reals.divide(std::exchange(a, {}), b);
  if (role == Role::primary) {
    // C / B^2 is about e^-4n, so half the limbs suffice.
    const RealArithmetic half = reals.at_size(size / 2 + 2);
    const Real b_squared = half.multiply(b, b);
    b = {};
    const Polynomial r = pow(2 * k - 1, 3);
    const Real c = sum_series(contexts.correction,
                              Series(r, 32 * n_squared * k, r, {.end = 2 * smooth.value}), half.size());
    const Real divisor = half.multiply(b_squared, half.integer(static_cast<i64>(4 * smooth.value)));
    value = reals.subtract(value, half.divide(half.add(c, half.integer(1)), divisor));
  }
  const Real log_n = reals.add(reals.multiply(log_2, reals.integer(smooth.twos)),
                               reals.multiply(log_5, reals.integer(smooth.fives)));
  return reals.subtract(value, log_n)
      .widened(std::log2(24) - nats_per_n * static_cast<double>(smooth.value) / ln2);
}

// The integral of t^(x - 1) e^-t up to N is N^x e^-N times the sum over k >= 0 of N^k / (x (x + 1) ... (x +
// k)). The rest is below e^-N. The primary and the check formula differ in N.
Real gamma_function(const SeriesContext& context, Role role, const mpq_class& x, const Real& inverse_e,
                    u64 size) {
  const RealArithmetic reals(context.calculator, size);
  const double minimum = static_cast<double>(bits_of(size)) * ln2;
  const mpz_class n(role == Role::primary ? minimum : 1.01 * minimum + 1);
  const Real sum = incomplete_gamma_sum(context, x, n, size);
  const Real n_to_x = integer_to(reals, n, x);
  return reals.multiply(reals.multiply(sum, n_to_x), reals.power(inverse_e, n.get_mpz_t()))
      .widened(-n.get_d() / ln2);
}

}  // namespace pidigits
