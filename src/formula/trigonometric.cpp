// The circular functions. Short rational arguments have series of their own, and others go through
// bit_burst.hpp.
#include "formula/builtins.hpp"
#include "platform/error.hpp"

namespace pidigits {
namespace {

// Euler's series, which gains at least a bit a term for |x| <= 1.
Value atan_by_series(const mpq_class& x) {
  const Polynomial k = Polynomial::variable();
  const mpz_class& p = x.get_num();
  const mpz_class& q = x.get_den();
  return series(1, mpz_class(p * p + q * q) * (2 * k - 1), mpz_class(2 * p * p) * k,
                {"Euler's series for atan"}) *
         mpz_class(p * q);
}

// cos x, or with `odd` = 1, sin(x) / x.
Value taylor_series(const mpq_class& x, int odd) {
  const Polynomial k = Polynomial::variable();
  const mpz_class r = -x.get_num() * x.get_num();
  return 1 + series(r, mpz_class(x.get_den() * x.get_den()) * (2 * k + odd) * (2 * k + odd - 1), r,
                    {"Taylor's series for sin and cos"});
}

// The terms for a larger one would grow for long before they fall.
const mpq_class* small_rational(const Value& x) {
  constexpr int kLargest = 64;
  const mpq_class* rational = x.rational();
  return rational != nullptr && is_short(*rational) && abs(*rational) <= kLargest ? rational : nullptr;
}

}  // namespace

Value Builtins::circular(Operation operation, const Value& x) const {
  return Value({.operation = operation, .operands = {x, pi()}, .source = kBitBurst});
}

// The check formulas for rationals double an angle.
Value Builtins::sin(const Value& x) const {
  const mpq_class* angle = small_rational(x);
  if (angle == nullptr) return circular(Operation::sin, x);
  if (*angle == 0) return 0;
  return (is_primary() ? taylor_series(*angle, 1)
                       : taylor_series(*angle / 2, 1) * taylor_series(*angle / 2, 0)) *
         x;
}

Value Builtins::cos(const Value& x) const {
  const mpq_class* angle = small_rational(x);
  if (angle == nullptr) return circular(Operation::cos, x);
  if (*angle == 0) return 1;
  return is_primary() ? taylor_series(*angle, 0) : 1 - pow(taylor_series(*angle / 2, 1) * x, 2) / 2;
}

Value Builtins::tan(const Value& x) const {
  return small_rational(x) != nullptr ? sin(x) / cos(x) : circular(Operation::tan, x);
}

// The check formula splits the angle: atan x = atan(x / 2) + atan(x / (2 + x^2)).
Value Builtins::atan(const Value& x) const {
  constexpr u64 kMaxBits = 200;
  const mpq_class* t = x.rational();
  if (t == nullptr || std::max(bit_length(t->get_num()), bit_length(t->get_den())) > kMaxBits)
    return Value({.operation = Operation::atan, .operands = {x}, .source = kBitBurst});
  if (*t == 0) return 0;
  if (abs(*t) == 1) return pi() * mpq_class(*t / 4);
  if (abs(*t) > 1) return pi() * mpq_class(sgn(*t), 2) - atan(mpq_class(1 / *t));
  return is_primary() ? atan_by_series(*t) : atan_by_series(*t / 2) + atan_by_series(*t / (2 + *t * *t));
}

Value Builtins::asin(const Value& x) const {
  if (x.rational() != nullptr && abs(*x.rational()) > 1)
    throw InputError("asin and acos take an argument from -1 to 1");
  if (x.rational() != nullptr && 2 * abs(*x.rational()) == 1) return pi() * x / 3;
  return 2 * atan(x / (1 + sqrt(1 - x * x)));
}

Value Builtins::acos(const Value& x) const { return pi() / 2 - asin(x); }

}  // namespace pidigits
