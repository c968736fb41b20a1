// exp, log and the functions that are made of them. Short rational arguments have series of their own, and
// others go through bit_burst.hpp.
#include <fmt/format.h>

#include "formula/builtins.hpp"
#include "formula/logarithm.hpp"
#include "platform/error.hpp"

namespace pidigits {
namespace {

// That of a rational for which exp(x) or exp(-x) may be beyond a real's exponent. Otherwise 0.
int huge_sign(const Value& x) {
  constexpr double kHuge = 1e12;
  return x.rational() != nullptr && abs(*x.rational()) > kHuge ? sgn(*x.rational()) : 0;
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
  if (rational == nullptr || !is_short(*rational))
    return Value(
        {.operation = Operation::exp, .operands = {x}, .source = kBitBurst, .named_with = {pi(), log(2)}});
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
  return Value({.operation = Operation::log,
                .operands = {x},
                .source = kBitBurst,
                .argument_name = name,
                .named_with = {pi(), log(2)}});
}

Value Builtins::power(const Value& x, const Value& y) const {
  const mpq_class* base = x.rational();
  const mpq_class* exponent = y.rational();
  if (exponent != nullptr && is_short(*exponent)) return pow(x, *exponent);
  if (base != nullptr && *base == 0) return 0 * log_of(y, "the exponent of 0");  // which must be positive
  if (exponent == nullptr) return exp(y * log_of(x, "the base of an irrational power"));
  if (exponent->get_den() % 2 == 0) return exp(y * log_of(x, "a root's argument"));
  // An odd root takes a base of either sign.
  const Value positive = base != nullptr ? Value(mpq_class(abs(*base))) : sqrt(x * x);
  const Value magnitude = exp(y * log_of(positive, "a power's base"));
  return exponent->get_num() % 2 == 0 ? magnitude : x / positive * magnitude;
}

Value Builtins::sinh(const Value& x) const {
  return huge_sign(x) < 0 ? -sinh(-x) : (exp(x) - 1 / exp(x)) / 2;
}

Value Builtins::cosh(const Value& x) const { return huge_sign(x) < 0 ? cosh(-x) : (exp(x) + 1 / exp(x)) / 2; }

Value Builtins::tanh(const Value& x) const {
  const int sign = huge_sign(x);
  if (sign == 0) return sinh(x) / cosh(x);
  const Value tiny = exp(x * (-2 * sign));
  return sign * (1 - tiny) / (1 + tiny);
}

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
