// The iterations here treat each estimate as an exact number, and bound the last step's error from its own
// residual. So no bound depends on how good an estimate was.
#include "bigint/real/functions.hpp"

#include <numbers>

#include "bigint/integer/fixed.hpp"
#include "bigint/integer/mpz.hpp"

namespace pidigits::real {
namespace {

using std::numbers::ln2;

// 2^(whole + fraction), where a small fraction keeps its relative precision.
Real power_of_two(const RealArithmetic& reals, i64 whole, double fraction) {
  return reals.add(reals.integer(1), reals.from_double(std::expm1(fraction * ln2))).times_two_to(whole);
}

// The bounds below hold for a residual under 1/2.
double log2_of_residual(const RealArithmetic& reals, const Real& residual, const char* otherwise) {
  if (reals.calculator().is_dry_run()) return -1;
  if (residual.log2_upper() > -1) throw PrecisionError(otherwise);
  return residual.log2_upper();
}

// With d = 1 - x y^n, the root is y (1 - d)^(-1/n) = y (1 + d / n + t), where |t| < 2 d^2 / n.
Real improve_root(const RealArithmetic& reals, const Real& x, u64 n, const Real& y) {
  const Real d = reals.subtract(reals.integer(1), reals.multiply(x, reals.power(y, mpz_of(n).get_mpz_t())));
  const double log2_d = log2_of_residual(reals, d, "a root's argument is too uncertain");
  const RealArithmetic half = reals.at_size(reals.size() / 2 + 3);
  const Real step = half.divide(half.multiply(y, d), reals.integer(static_cast<i64>(n)));
  return reals.add(y, step).widened(y.log2_upper() + 2 * log2_d + 1 - std::log2(static_cast<double>(n)));
}

// Until the two agree to half the limbs. A step takes s = log(x / y) to log cosh(s / 2), which is below both
// s / 2 and s^2 / 8.
int agm_steps(u64 size, double log2_ratio) {
  int steps = 0;
  for (double log2_s = std::log2(log2_ratio * ln2 + 1e-6); log2_s > -static_cast<double>(bits_of(size)) / 2;
       ++steps)
    log2_s = std::min(log2_s - 1, 2 * log2_s - 3);
  return steps;
}

}  // namespace

// A step doubles the limbs that are right. At the least size, several start from a double.
Real inverse_root(const RealArithmetic& reals, const Real& x, u64 n) {
  reals.require_positive(x, "a root's argument");
  if (reals.size() > fixed::kMinSize)
    return improve_root(reals, x, n, inverse_root(reals.at_size(reals.size() / 2 + 3), x, n).midpoint());
  const auto divisor = static_cast<i64>(n);
  const double fraction =
      (static_cast<double>(x.exponent % divisor) + std::log2(x.leading)) / static_cast<double>(n);
  Real y = power_of_two(reals, -(x.exponent / divisor), -fraction);
  for (int step = 0; step < 6; ++step) y = improve_root(reals, x, n, y.midpoint());
  return y;
}

// The mean lies between (x + y) / 2 and sqrt(x y), which differ by at most (x - y)^2 / (8 min(x, y)).
Real agm(const RealArithmetic& reals, Real x, Real y, double log2_ratio) {
  reals.require_positive(x, "an argument of agm");
  reals.require_positive(y, "an argument of agm");
  for (int step = agm_steps(reals.size(), log2_ratio); step > 0; --step) {
    const Real product = reals.multiply(x, y);
    x = reals.add(x, y).times_two_to(-1);
    y = {};
    y = reals.square_root(product);
  }
  const double log2_gap =
      2 * reals.subtract(x, y).log2_upper() - static_cast<double>(std::min(x.exponent, y.exponent)) - 2;
  return reals.add(x, y).times_two_to(-1).widened(log2_gap);
}

}  // namespace pidigits::real
