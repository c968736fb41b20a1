// School algebra on symbols, which shows that sqrt(2)^2 is 2 and that log(e) is 1. No number of digits could.
//
// A form is a sum of terms, and a term is a rational times powers of atoms, such as 3/2 pi^2 5^(1/2). Equal
// forms have equal values, wherever both are defined. The converse does not hold: atan(1/2) + atan(1/3) and
// pi/4 have different forms.
#pragma once

#include <gmpxx.h>

#include <deque>
#include <map>
#include <optional>

#include "platform/portable.hpp"

namespace pidigits {

class Algebra {
 public:
  using AtomId = std::size_t;
  using Monomial = std::map<AtomId, mpq_class>;  // the exponents, of which none is zero
  using Form = std::map<Monomial, mpq_class>;    // the coefficients, likewise

  // Thrown where a form would have too many terms, or the work of all forms together passes a limit.
  struct GaveUp {};

  static Form constant(const mpq_class& x);
  // A new atom, of which nothing else is known.
  Form unknown(bool is_positive = false);

  Form add(const Form& x, const Form& y);
  Form multiply(const Form& x, const Form& y);
  // An odd root of a negative number is negative.
  Form power(const Form& x, const mpq_class& exponent);
  Form exp(const Form& x);
  Form log(const Form& x);

  // The form's value, if that is plainly rational.
  std::optional<mpq_class> rational(const Form& x);

 private:
  enum class Kind {
    unknown,
    positive_unknown,
    integer,  // over 1, and without small factors unless it is a prime
    bracket,  // a form as a whole, such as the 1 + pi of sqrt(1 + pi)
    exp,      // of a monomial
    log,      // of a positive atom
  };
  struct Atom {
    Kind kind;
    Form argument;
  };

  AtomId atom(Kind kind, const Form& argument);
  bool has_positive_bases(const Monomial& x) const;
  Monomial factors(const mpq_class& x);
  Monomial as_product(const Form& x, bool may_have_negative_bases);
  Form term(mpq_class coefficient, Monomial x);
  void add_to(Form& sum, const Form& x);
  void charge(const mpq_class& number);

  std::deque<Atom> atoms_;
  std::map<std::pair<Kind, Form>, AtomId> ids_;
  u64 work_ = 0;
};

}  // namespace pidigits
