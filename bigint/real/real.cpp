#include "bigint/real/real.hpp"

#include <fmt/format.h>

#include "bigint/integer/fixed.hpp"
#include "bigint/integer/mpz.hpp"

namespace pidigits {
namespace {

constexpr i64 kMaxExponent = i64{1} << 60;
// Covers Newton's iterations, and every truncation around them.
constexpr double kRoundingBits = 42;

// Above x, whatever was lost in rounding it or the terms that it was summed from.
double rounded_up(double x, double summand = 0) {
  return x + 0x1p-10 + 0x1p-48 * (std::isinf(x) ? 0 : std::abs(x) + std::abs(summand));
}

double shifted_bound(double bound, i64 shift) {
  return rounded_up(bound + static_cast<double>(shift), static_cast<double>(shift));
}

}  // namespace

double log2_sum(std::initializer_list<double> logarithms) {
  const double largest = std::max(logarithms);
  if (std::isinf(largest)) return largest;
  double sum = 0;
  for (const double logarithm : logarithms) sum += std::exp2(logarithm - largest);
  return rounded_up(largest + std::log2(sum));
}

double Real::log2_error() const { return shifted_bound(error, exponent); }

double Real::log2_upper() const { return shifted_bound(log2_sum({std::log2(leading), error}), exponent); }

Real Real::operator-() const { return {mantissa, leading, !negative, exponent, error}; }

// A value too small for an exponent gets the lowest, and an error of over twice the mantissa, which covers
// it.
Real Real::times_two_to(i64 power) const {
  const i64 sum = exponent + power;
  if (sum > kMaxExponent) throw LimitError("a value is beyond 2^(2^60)");
  if (sum >= -kMaxExponent) return {mantissa, leading, negative, sum, error};
  return {mantissa, leading, negative, -kMaxExponent,
          log2_sum({2, shifted_bound(error, sum + kMaxExponent)})};
}

Real Real::widened(double log2_error) const {
  return {mantissa, leading, negative, exponent, log2_sum({error, shifted_bound(log2_error, -exponent)})};
}

Real Real::midpoint() const { return {mantissa, leading, negative, exponent}; }

RealArithmetic::RealArithmetic(Calculator& calculator, u64 size)
    : calculator_(&calculator), size_(std::max(size, fixed::kMinSize)) {}

Real RealArithmetic::from_limbs(const Limbs& x, i64 exponent) const {
  const auto bits = static_cast<i64>(x.size == 0 ? 0 : calculator_->backend().bit_length(x));
  const auto mantissa =
      std::make_shared<Buffer>(calculator_->allocate(std::clamp<u64>(x.size + 1, 2, size_)));
  const i64 shift = bits_of(mantissa->size - 1) - (bits - 1);
  calculator_->combine({*mantissa, {x, 1, shift}});
  if (calculator_->is_dry_run()) return {mantissa, 1};
  if (bits == 0) return {mantissa, 0, false, exponent};
  const std::vector<u64> top = download(*calculator_, mantissa->top(2));
  return {mantissa, 1 + static_cast<double>(top[0]) * 0x1p-64, false, exponent + bits - 1,
          shift < 0 ? -static_cast<double>(bits_of(mantissa->size - 1)) : -HUGE_VAL};
}

Real RealArithmetic::normalise(const Limbs& fixed, bool negative, i64 exponent, double error) const {
  Real result = from_limbs(fixed, -bits_of(fixed.size - 1));
  result.negative = negative;
  if (calculator_->is_dry_run()) return result;
  error = log2_sum({error, kRoundingBits - static_cast<double>(bits_of(size_ - 1))});
  result.error = log2_sum({result.error, shifted_bound(error, -result.exponent)});
  return result.times_two_to(exponent);
}

Real RealArithmetic::integer(mpz_srcptr x) const {
  const Real magnitude = from_limbs(from_mpz(*calculator_, x), 0);
  return mpz_sgn(x) < 0 ? -magnitude : magnitude;
}

Real RealArithmetic::from_word(u64 magnitude, bool negative, i64 exponent) const {
  const Real result = from_limbs(fixed::constant(*calculator_, magnitude, 1), exponent);
  return negative ? -result : result;
}

Real RealArithmetic::integer(i64 x) const { return from_word(static_cast<u64>(std::abs(x)), x < 0, 0); }

Real RealArithmetic::from_double(double x) const {
  int exponent = 0;
  const double fraction = std::frexp(std::abs(x), &exponent);
  return from_word(static_cast<u64>(std::ldexp(fraction, kLimbBits)), x < 0, exponent - kLimbBits);
}

// The sum is formed in two's complement, in the unit of the larger argument.
Real RealArithmetic::add(const Real& x, const Real& y) const {
  const i64 exponent = std::max(x.exponent, y.exponent);
  const auto addend = [&](const Real& z) {
    return fixed::aligned(*z.mantissa, size_, z.negative ? -1 : 1, z.exponent - exponent);
  };
  const Buffer sum = calculator_->allocate(size_);
  calculator_->combine({sum, addend(x), addend(y)});
  const bool negative = static_cast<i64>(download(*calculator_, sum.top(1)).front()) < 0;
  calculator_->combine({sum, {sum, negative ? -1 : 1}});
  return normalise(sum, negative, exponent,
                   log2_sum({shifted_bound(x.error, x.exponent - exponent),
                             shifted_bound(y.error, y.exponent - exponent)}));
}

Real RealArithmetic::multiply(const Real& x, const Real& y) const {
  const Limbs a = x.mantissa->top(size_);
  const Limbs b = y.mantissa->top(size_);
  const double error =
      log2_sum({x.error + std::log2(y.leading), y.error + std::log2(x.leading), x.error + y.error});
  return normalise(fixed::multiply(*calculator_, a, b, std::min(size_, a.size + b.size - 1)),
                   x.negative != y.negative, x.exponent + y.exponent, error);
}

// The quotient moves by at most (dx + dy x / y) / (y - dy), and dy < y / 256.
Real RealArithmetic::divide(const Real& x, const Real& y) const {
  require_distinct(y, "a divisor");
  const double error =
      log2_sum({x.error, y.error + std::log2(x.leading / y.leading)}) - std::log2(y.leading) + 0.01;
  return normalise(fixed::divide(*calculator_, *x.mantissa, *y.mantissa, size_), x.negative != y.negative,
                   x.exponent - y.exponent, error);
}

// The root's relative error is half that of x, and a little.
Real RealArithmetic::square_root(const Real& x) const {
  require_positive(x, "a square root's argument");
  const i64 odd = x.exponent & 1;
  Buffer radicand = calculator_->allocate(std::min(x.mantissa->size, size_));
  calculator_->combine({radicand, {x.mantissa->top(size_), 1 + odd}});
  const Buffer root = fixed::square_root(*calculator_, radicand, size_);
  radicand = {};
  const double error = x.error - 0.99 + (static_cast<double>(odd) - std::log2(x.leading)) / 2;
  return normalise(root, false, (x.exponent - odd) / 2, error);
}

Real RealArithmetic::power(const Real& x, mpz_srcptr exponent) const {
  Real result = x;
  for (std::size_t bit = mpz_sizeinbase(exponent, 2) - 1; bit-- > 0;) {
    result = multiply(result, result);
    if (mpz_tstbit(exponent, gmp_count(bit)) != 0) result = multiply(result, x);
  }
  return result;
}

void RealArithmetic::require_distinct(const Real& x, const char* what) const {
  if (!calculator_->is_dry_run() && !x.is_distinct())
    throw PrecisionError(fmt::format("{} cannot be told from zero", what));
}

void RealArithmetic::require_positive(const Real& x, const char* what) const {
  require_distinct(x, what);
  if (!calculator_->is_dry_run() && x.negative) throw InputError(fmt::format("{} is negative", what));
}

}  // namespace pidigits
