// Real numbers with a proven error bound: balls, as in Arb (Johansson, "Arb: efficient arbitrary-precision
// midpoint-radius interval arithmetic").
//
// Values decide shifts, signs and error bounds, but never the size of a number or the number of steps. So a
// dry run takes the same memory as the run.
//
// Where the calculator's checks are enabled, every operation here checks itself: a quotient or a square root
// by multiplying back, and the rest by residues. So whatever is built from them alone is checked too.
#pragma once

#include <gmp.h>

#include <cmath>
#include <initializer_list>
#include <memory>

#include "bigint/integer/checker.hpp"
#include "platform/error.hpp"

namespace pidigits {

// Bounds are kept as base-2 logarithms. This is at least that of the sum.
double log2_sum(std::initializer_list<double> logarithms);

// An operation's argument is too uncertain for it, which more limbs may cure.
struct PrecisionError : InputError {
  using InputError::InputError;
};

// The true value is within 2^error of +-mantissa, all times 2^exponent. Copies share the limbs.
struct Real {
  std::shared_ptr<const SealedBuffer> mantissa;  // fixed-point: in [1, 2), or zero
  double leading = 0;                            // the mantissa, to a double's precision
  bool negative = false;
  i64 exponent = 0;
  double error = -HUGE_VAL;

  // Whether the error is small beside the value, which then has a certain sign.
  bool is_distinct() const { return leading != 0 && error < -8; }
  bool may_be_zero() const { return leading == 0 || error > std::log2(leading) - 0.01; }

  // Logarithms of the midpoint's absolute value, and of bounds on the error and on the absolute value.
  double log2_value() const { return static_cast<double>(exponent) + std::log2(leading); }
  double log2_error() const;
  double log2_upper() const;

  Real operator-() const;
  Real times_two_to(i64 power) const;
  Real widened(double log2_error) const;
  // Taken as an exact number.
  Real midpoint() const;
};

// Operations whose results have at most `size` limbs, and an error of under 2^42 ulps besides that of their
// arguments. They throw InputError for an argument outside their domain, LimitError for an exponent
// above 2^60, and CheckError. A result below 2^-(2^60) cannot be told from zero.
class RealArithmetic {
 public:
  RealArithmetic(Calculator& calculator, u64 size);

  Calculator& calculator() const { return *calculator_; }
  u64 size() const { return size_; }
  RealArithmetic at_size(u64 size) const { return {*calculator_, size}; }

  // x 2^exponent
  Real from_limbs(const Sealed& x, i64 exponent) const;
  Real integer(mpz_srcptr x) const;
  Real integer(i64 x) const;
  Real from_double(double x) const;

  Real add(const Real& x, const Real& y) const;
  Real subtract(const Real& x, const Real& y) const { return add(x, -y); }
  Real multiply(const Real& x, const Real& y) const;
  Real divide(const Real& x, const Real& y) const;
  Real square_root(const Real& x) const;
  // For an exponent of at least 1.
  Real power(const Real& x, mpz_srcptr exponent) const;

  // `what` names the argument in the message.
  void require_distinct(const Real& x, const char* what) const;
  void require_positive(const Real& x, const char* what) const;

 private:
  // A result from its fixed-point value, and the error that it inherits in the same unit.
  Real normalise(const Sealed& fixed, bool negative, i64 exponent, double error) const;
  Real from_word(u64 magnitude, bool negative, i64 exponent) const;
  // Seals a fixed-point result of at most 2, and checks that it gives the target when multiplied by `factor`.
  Sealed multiply_back(const Limbs& result, const Limbs& factor, const Addend& target) const;

  Calculator* calculator_;
  Checker checker_;
  u64 size_;
};

}  // namespace pidigits
