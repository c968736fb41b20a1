// Every value that a user's text names passes through here. One that plain identities make rational, such as
// sqrt(2)^2 or pi - pi, is replaced by that rational. All others stay as they were written.
#pragma once

#include "formula/algebra.hpp"
#include "formula/located.hpp"
#include "formula/step_list.hpp"

namespace pidigits {

class Simplifier {
 public:
  // Of all the exact numbers that one formula works out, together: 160 million digits.
  static constexpr u64 kMaxTotalBits = u64{1} << 29;

  // The value that `make` builds, simplified. Its nodes, and any error, get the place `where`.
  template <class Make>
  Value make_at(const std::string& where, const Make& make) {
    return at_location(where, [&] { return simplified(Value(make()).located(where)); });
  }

  // 0 * x is 0 only where x is defined. This evaluates all that was replaced, and throws as Formula does.
  void require_defined() const;

 private:
  Value simplified(const Value& value);
  std::optional<mpq_class> rational_value(const Algebra::Form& form);
  const Algebra::Form& form_of(const Value& value);
  Algebra::Form new_form(const Node& node);
  Algebra::Form circular_form(Operation operation, const Algebra::Form& angle, const Algebra::Form& pi);

  StepList list_;
  Algebra algebra_;
  std::map<std::size_t, Algebra::Form> forms_;  // by step
  std::vector<Value> replaced_;
  u64 rational_bits_ = 0;  // of the values that are no steps
};

}  // namespace pidigits
