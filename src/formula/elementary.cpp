// Rational arguments have series of their own. Others go through the arithmetic-geometric mean.
#include <fmt/format.h>

#include "formula/builtins.hpp"
#include "formula/logarithm.hpp"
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

}  // namespace

// Taylor's series, of x or of -x.
Value Builtins::exp_by_series(const mpq_class& x) const {
  const mpz_class p = is_primary() ? x.get_num() : mpz_class(-x.get_num());
  // With the sign in q, r is 1 for e.
  const Value sum = 1 + series(mpz_class(abs(p)), mpz_class(sgn(p) * x.get_den()) * Polynomial::variable(),
                               mpz_class(abs(p)), {"Taylor's series for exp"});
  return (is_primary() ? sum : 1 / sum).known_as(Operation::exp, x);
}

Value Builtins::exp(const Value& x) const {
  const mpq_class* rational = x.rational();
  if (rational == nullptr || !is_short(*rational)) return Value({Operation::exp, {x, pi(), log(2)}});
  const mpz_class whole = rational->get_num() / rational->get_den();
  const mpq_class fraction = *rational - whole;
  const Value power = whole == 0 ? 1 : pow(exp_by_series(sgn(whole)), abs(whole));
  return fraction == 0 ? power : power * exp_by_series(fraction);
}

Value Builtins::log(const Value& x) const { return log_of(x, "a logarithm's argument"); }

Value Builtins::log_of(const Value& x, const char* name) const {
  if (const mpq_class* rational = x.rational()) {
    if (*rational <= 0) throw InputError(fmt::format("{} is {}", name, *rational == 0 ? "zero" : "negative"));
    if (const std::optional<Value> sum = log_by_series(*rational, role_))
      return sum->known_as(Operation::log, x);
  }
  return Value({.operation = Operation::log, .operands = {x, pi(), log(2)}, .argument_name = name});
}

Value Builtins::power(const Value& x, const Value& y) const {
  const mpq_class* base = x.rational();
  const mpq_class* exponent = y.rational();
  if (exponent != nullptr && is_short(*exponent)) return pow(x, *exponent);
  if (base != nullptr && *base == 0) return 0 * log_of(y, "the exponent of 0");  // which must be positive
  if (exponent == nullptr) return exp(y * log_of(x, "the base of an irrational power"));
  if (exponent->get_den() % 2 == 0) return exp(y * log_of(x, "a root's argument"));
  // An odd root takes a base of either sign.
  const Value absolute = base != nullptr ? Value(mpq_class(abs(*base))) : sqrt(x * x);
  const Value magnitude = exp(y * log_of(absolute, "a power's base"));
  return exponent->get_num() % 2 == 0 ? magnitude : x / absolute * magnitude;
}

// The check formula splits the angle: atan x = atan(x / 2) + atan(x / (2 + x^2)).
Value Builtins::atan(const Value& x) const {
  constexpr u64 kMaxBits = 200;
  const mpq_class& t = rational_argument(x, "atan");
  if (std::max(bit_length(t.get_num()), bit_length(t.get_den())) > kMaxBits)
    throw InputError("atan takes a numerator and a denominator of up to 60 digits");
  if (t == 0) return 0;
  if (abs(t) == 1) return pi() * mpq_class(t / 4);
  if (abs(t) > 1) return pi() * mpq_class(sgn(t), 2) - atan(mpq_class(1 / t));
  return is_primary() ? atan_by_series(t) : atan_by_series(t / 2) + atan_by_series(t / (2 + t * t));
}

Value Builtins::sinh(const Value& x) const { return (exp(x) - 1 / exp(x)) / 2; }

Value Builtins::cosh(const Value& x) const { return (exp(x) + 1 / exp(x)) / 2; }

Value Builtins::tanh(const Value& x) const { return sinh(x) / cosh(x); }

Value Builtins::asinh(const Value& x) const { return log(x + sqrt(x * x + 1)); }

Value Builtins::acosh(const Value& x) const {
  if (x.rational() != nullptr && *x.rational() < 1) throw InputError("acosh takes an argument of 1 or more");
  return log_of(x + sqrt(x * x - 1), "acosh's argument");
}

Value Builtins::atanh(const Value& x) const {
  if (x.rational() != nullptr && abs(*x.rational()) >= 1)
    throw InputError("atanh takes an argument between -1 and 1");
  return log_of((1 + x) / (1 - x), "in atanh(x), 1 - x^2") / 2;
}

}  // namespace pidigits
