#include "bigint/real/real.hpp"

#include <fmt/format.h>

#include "bigint/integer/fixed.hpp"
#include "bigint/integer/mpz.hpp"
#include "bigint/integer/natural.hpp"

namespace pidigits {
namespace {

constexpr i64 kMaxExponent = i64{1} << 60;
// Covers Newton's iterations, and every truncation around them.
constexpr int kRoundingBits = 42;

constexpr Check kMultiplyingBack{"multiplying_back",
                                 "each quotient times its divisor, and each root's square, with the argument",
                                 "a quotient or a root does not give its argument back"};

// Only an integer of one limb has a mantissa of this size, so its lowest bit is zero.
constexpr u64 kShortMantissa = 2;

// Above x, whatever was lost in rounding it or the terms that it was summed from.
double rounded_up(double x, double summand = 0) {
  return x + 0x1p-10 + 0x1p-48 * (std::isinf(x) ? 0 : std::abs(x) + std::abs(summand));
}

double shifted_bound(double bound, i64 shift) {
  return rounded_up(bound + static_cast<double>(shift), static_cast<double>(shift));
}

// x / y for a short mantissa y, in linear time. The numbers may lie in any tier, so the device takes a part
// at a time, with the remainder of the part before on top of it.
Buffer short_quotient(Calculator& calculator, const Limbs& x, const Limbs& y, u64 size) {
  constexpr int kPoint = kLimbBits - 1;
  const u64 divisor = u64{1} << kPoint | download(calculator, y).front() >> 1;
  Buffer quotient = calculator.allocate(size);
  calculator.combine({quotient, fixed::aligned(x, size, 1, kPoint)});
  const Memory::DeviceOnly on_device(calculator.memory());
  Buffer remainder;
  for (u64 left = size; left != 0;) {
    const Limbs part = quotient.low(left).top(calculator.batch_limit());
    const Buffer dividend = calculator.allocate(part.size + 1);
    calculator.copy(dividend.low(part.size), part);
    calculator.combine({dividend.top(1), {remainder}});
    natural::Division division = natural::divide(calculator, dividend, divisor);
    calculator.copy(part, division.quotient.low(part.size));
    remainder = std::move(division.remainder);
    left -= part.size;
  }
  return quotient;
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
    : calculator_(&calculator), checker_(calculator), size_(std::max(size, fixed::kMinSize)) {}

Real RealArithmetic::from_limbs(const Sealed& x, i64 exponent) const {
  const auto bits = static_cast<i64>(x.size == 0 ? 0 : calculator_->backend().bit_length(x));
  const auto mantissa = std::make_shared<SealedBuffer>(
      SealedBuffer{calculator_->allocate(std::clamp<u64>(x.size + 1, 2, size_))});
  const i64 shift = bits_of(mantissa->size - 1) - (bits - 1);
  calculator_->combine({*mantissa, {x, 1, shift}});
  const std::vector<u64> top = download(*calculator_, mantissa->top(2));
  mantissa->residue = checker_.shifted(x, shift);
  checker_.confirm(*mantissa);
  if (calculator_->is_dry_run()) return {mantissa, 1};
  if (bits == 0) return {mantissa, 0, false, exponent};
  return {mantissa, 1 + static_cast<double>(top[0]) * 0x1p-64, false, exponent + bits - 1,
          shift < 0 ? -static_cast<double>(bits_of(mantissa->size - 1)) : -HUGE_VAL};
}

Real RealArithmetic::normalise(const Sealed& fixed, bool negative, i64 exponent, double error) const {
  Real result = from_limbs(fixed, -bits_of(fixed.size - 1));
  result.negative = negative;
  if (calculator_->is_dry_run()) return result;
  error = log2_sum({error, kRoundingBits - static_cast<double>(bits_of(size_ - 1))});
  result.error = log2_sum({result.error, shifted_bound(error, -result.exponent)});
  return result.times_two_to(exponent);
}

Real RealArithmetic::integer(mpz_srcptr x) const {
  const Real magnitude = from_limbs({from_mpz(*calculator_, x), Residue(mod_limb(x, Residue::kPrime))}, 0);
  return mpz_sgn(x) < 0 ? -magnitude : magnitude;
}

Real RealArithmetic::from_word(u64 magnitude, bool negative, i64 exponent) const {
  const Real result = from_limbs({fixed::constant(*calculator_, magnitude, 1), Residue(magnitude)}, exponent);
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
  const auto residue_of = [&](const Real& z) {
    const Residue magnitude = checker_.shifted(*z.mantissa, addend(z).shift);
    return z.negative ? -magnitude : magnitude;
  };
  const Buffer sum = calculator_->allocate(size_);
  calculator_->combine({sum, addend(x), addend(y)});
  const bool negative = static_cast<i64>(download(*calculator_, sum.top(1)).front()) < 0;
  if (negative || calculator_->is_dry_run()) calculator_->combine({sum, {sum, -1}});
  const Residue residue = residue_of(x) + residue_of(y);
  return normalise({sum, negative ? -residue : residue}, negative, exponent,
                   log2_sum({shifted_bound(x.error, x.exponent - exponent),
                             shifted_bound(y.error, y.exponent - exponent)}));
}

// Only the product's upper half is wanted, but residues cannot check a part.
Real RealArithmetic::multiply(const Real& x, const Real& y) const {
  const Sealed a = checker_.top(*x.mantissa, size_);
  const Sealed b = checker_.top(*y.mantissa, size_);
  const u64 whole = a.size + b.size - 1;
  const SealedBuffer product =
      checker_.enabled() ? checker_.multiply(a, b, whole)
                         : SealedBuffer{fixed::multiply(*calculator_, a, b, std::min(size_, whole))};
  const double error =
      log2_sum({x.error + std::log2(y.leading), y.error + std::log2(x.leading), x.error + y.error});
  return normalise(product, x.negative != y.negative, x.exponent + y.exponent, error);
}

// Whatever went wrong in Newton's iteration, a result that passes is within the error that is stated for it.
// The product is taken modulo its top limb, which is why the result must be small.
Sealed RealArithmetic::multiply_back(const Limbs& result, const Limbs& factor, const Addend& target) const {
  constexpr int kToleranceBits = kRoundingBits - 2;
  const Sealed sealed = checker_.seal(result);
  if (!checker_.enabled()) return sealed;
  checker_.timed([&] {
    const Buffer gap = fixed::multiply(*calculator_, result, factor, size_);
    calculator_->combine({gap, target, {gap, -1}, i64{1} << kToleranceBits});
    checker_.require(calculator_->backend().bit_length(gap) <= kToleranceBits + 1 &&
                         download(*calculator_, result.top(1)).front() <= 2,
                     kMultiplyingBack);
  });
  return sealed;
}

// The quotient moves by at most (dx + dy x / y) / (y - dy), and dy < y / 256.
Real RealArithmetic::divide(const Real& x, const Real& y) const {
  require_distinct(y, "a divisor");
  const double error =
      log2_sum({x.error, y.error + std::log2(x.leading / y.leading)}) - std::log2(y.leading) + 0.01;
  const Buffer quotient = (y.mantissa->size == kShortMantissa ? short_quotient : fixed::divide)(
      *calculator_, *x.mantissa, *y.mantissa, size_);
  const Sealed sealed = multiply_back(quotient, y.mantissa->top(size_), fixed::aligned(*x.mantissa, size_));
  checker_.confirm(*x.mantissa);
  checker_.confirm(*y.mantissa);
  return normalise(sealed, x.negative != y.negative, x.exponent - y.exponent, error);
}

// The root's relative error is half that of x, and a little.
Real RealArithmetic::square_root(const Real& x) const {
  require_positive(x, "a square root's argument");
  const i64 odd = x.exponent & 1;
  Buffer radicand = calculator_->allocate(std::min(x.mantissa->size, size_));
  calculator_->combine({radicand, {x.mantissa->top(size_), 1 + odd}});
  const Buffer root = fixed::square_root(*calculator_, radicand, size_);
  radicand = {};
  const Sealed sealed = multiply_back(root, root, fixed::aligned(*x.mantissa, size_, 1 + odd));
  checker_.confirm(*x.mantissa);
  const double error = x.error - 0.99 + (static_cast<double>(odd) - std::log2(x.leading)) / 2;
  return normalise(sealed, false, (x.exponent - odd) / 2, error);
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
