// Reference values from MPFR, far more precise than what they are compared with.
#pragma once

#include <gmpxx.h>
#include <mpfr.h>

#include <string>

#include "bigint/real/real.hpp"
#include "series/polynomial.hpp"
#include "support/numbers.hpp"

namespace pidigits::test {

class Reference {
 public:
  static constexpr mpfr_prec_t kBits = 24'000;

  Reference() { mpfr_init2(value_, kBits); }
  explicit Reference(const mpq_class& x) : Reference() { mpfr_set_q(value_, x.get_mpq_t(), MPFR_RNDN); }
  // The midpoint.
  Reference(Calculator& calculator, const Real& x);
  Reference(const Reference& other) : Reference() { mpfr_set(value_, other.value_, MPFR_RNDN); }
  Reference& operator=(Reference other) {
    mpfr_swap(value_, other.value_);
    return *this;
  }
  ~Reference() { mpfr_clear(value_); }

  // The result of one of MPFR's functions: Reference::of(mpfr_add, x, y).
  template <class Function, class... Arguments>
  static Reference of(Function function, const Arguments&... arguments) {
    Reference result;
    function(result.value_, arguments..., MPFR_RNDN);
    return result;
  }

  operator mpfr_srcptr() const { return value_; }
  double approximate() const { return mpfr_get_d(value_, MPFR_RNDN); }
  // Of the absolute value.
  double log2() const;
  // As the program prints it.
  std::string truncated(u64 places, int base) const;

 private:
  mpfr_t value_;
};

// Whether the truth is within x's error bound.
bool encloses(Calculator& calculator, const Real& x, const Reference& truth);

// The polynomials of a series that converges, and whose first terms often grow, change sign or vanish.
struct RandomSeries {
  explicit RandomSeries(Numbers& numbers);
  Polynomial p, q, r;
};

}  // namespace pidigits::test
