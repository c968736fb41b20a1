// The built-in constants and functions. Each has the fastest formula that is known, and an independent second
// one. docs/constants.md gives their sources.
#pragma once

#include "formula/value.hpp"

namespace pidigits {

// Functions throw InputError for an argument that is outside their domain, or past their limit.
class Builtins {
 public:
  explicit Builtins(Role role) : role_(role) {}

  // constants.cpp
  Value pi() const;
  Value e() const;
  Value phi() const;
  Value euler() const;
  Value catalan() const;
  Value lemniscate() const;
  Value zeta(const Value& s) const;
  Value gamma(const Value& x) const;
  Value factorial(const Value& n) const;

  // exponential.cpp
  Value exp(const Value& x) const;
  Value log(const Value& x) const;
  Value power(const Value& x, const Value& y) const;
  Value sinh(const Value& x) const;
  Value cosh(const Value& x) const;
  Value tanh(const Value& x) const;
  Value asinh(const Value& x) const;
  Value acosh(const Value& x) const;
  Value atanh(const Value& x) const;

  // trigonometric.cpp
  Value sin(const Value& x) const;
  Value cos(const Value& x) const;
  Value tan(const Value& x) const;
  Value asin(const Value& x) const;
  Value acos(const Value& x) const;
  Value atan(const Value& x) const;

 private:
  bool is_primary() const { return role_ == Role::primary; }
  Value gamma_below_one(const mpq_class& x) const;
  // `name` is what messages call x.
  Value log_of(const Value& x, const char* name) const;
  Value exp_by_series(const mpq_class& x) const;
  Value circular(Operation operation, const Value& x) const;

  Role role_;
};

// Throws InputError, which names the function, where x is not rational.
const mpq_class& rational_argument(const Value& x, const char* function);

}  // namespace pidigits
