#include "formula/simplifier.hpp"

#include "formula/formula.hpp"
#include "series/rational_sum.hpp"

namespace pidigits {
namespace {

// In a balanced tree, which stays shallow however many there are.
Value sum_of(std::span<const Value> values) {
  if (values.size() == 1) return values.front();
  return sum_of(values.first(values.size() / 2)) + sum_of(values.subspan(values.size() / 2));
}

}  // namespace

void Simplifier::require_defined() const {
  if (!replaced_.empty()) const Formula evaluated(sum_of(replaced_));
}

Value Simplifier::simplified(const Value& value) {
  Value result = value;
  if (value.rational() == nullptr) {
    if (const std::optional<mpq_class> rational = rational_value(form_of(value))) {
      replaced_.push_back(value);
      result = Value(*rational).located(value.node().where);
    }
  }
  rational_bits_ += bit_length(result.node().number);
  if (rational_bits_ + list_.number_bits() > kMaxTotalBits)
    throw InputError("the formula's exact numbers have over 160 million digits together");
  return result;
}

std::optional<mpq_class> Simplifier::rational_value(const Algebra::Form& form) try {
  return algebra_.rational(form);
} catch (const Algebra::GaveUp&) {
  return std::nullopt;
}

// A step that is too much for the algebra is still equal to itself.
const Algebra::Form& Simplifier::form_of(const Value& value) {
  const std::size_t step = list_.add(value);
  if (const auto known = forms_.find(step); known != forms_.end()) return known->second;
  try {
    return forms_[step] = new_form(value.node());
  } catch (const Algebra::GaveUp&) {
    return forms_[step] = algebra_.unknown();
  }
}

// Multiples of 30 and of 45 degrees have sines whose squares are rational.
Algebra::Form Simplifier::circular_form(Operation operation, const Algebra::Form& angle,
                                        const Algebra::Form& pi) {
  constexpr int kQuarters[] = {0, -1, 1, 2, 3, -1, 4, -1, 3, 2, 1, -1};  // of sin^2, for each 15 degrees
  const std::optional<mpq_class> half_turns =
      algebra_.rational(algebra_.multiply(angle, algebra_.power(pi, -1)));
  if (!half_turns || 12 % half_turns->get_den() != 0) return algebra_.unknown();
  const u64 steps = low_limb((mpq_class(12 * *half_turns).get_num() % 24 + 24) % 24);
  if (kQuarters[steps % 12] < 0) return algebra_.unknown();
  const auto sine = [&](u64 at) {
    const Algebra::Form root = algebra_.power(Algebra::constant(mpq_class(kQuarters[at % 12]) / 4), {1, 2});
    return algebra_.multiply(root, Algebra::constant(at % 24 < 12 ? 1 : -1));
  };
  if (operation != Operation::tan) return sine(operation == Operation::sin ? steps : steps + 6);
  if (steps % 12 == 6) throw InputError("tan has a pole there");
  return algebra_.multiply(sine(steps), algebra_.power(sine(steps + 6), -1));
}

Algebra::Form Simplifier::new_form(const Node& node) {
  if (node.meaning) return new_form(*node.meaning);
  const auto operand = [&](std::size_t index) -> const Algebra::Form& {
    return form_of(node.operands[index]);
  };
  switch (node.operation) {
    case Operation::rational:
      return Algebra::constant(node.number);
    case Operation::add:
      return algebra_.add(operand(0), operand(1));
    case Operation::multiply:
      return algebra_.multiply(operand(0), operand(1));
    case Operation::divide:
      return algebra_.multiply(operand(0), algebra_.power(operand(1), -1));
    case Operation::scale:
      return node.number == 0 ? Algebra::Form{}
                              : algebra_.multiply(operand(0), Algebra::constant(node.number));
    case Operation::power:
      return algebra_.power(operand(0), node.number);
    case Operation::log:
      return algebra_.log(operand(0));
    case Operation::exp:
      return algebra_.exp(operand(0));
    case Operation::agm:
      return operand(0) == operand(1) ? operand(0) : algebra_.unknown(true);
    case Operation::abs:
      return algebra_.power(algebra_.multiply(operand(0), operand(0)), {1, 2});
    case Operation::sin:
    case Operation::cos:
    case Operation::tan:
      return circular_form(node.operation, operand(0), operand(1));
    case Operation::atan:
      return algebra_.unknown();
    case Operation::zeta:
    case Operation::pi:
    case Operation::euler:
    case Operation::gamma:
      return algebra_.unknown(true);
    case Operation::series:
      break;
  }
  const std::optional<mpq_class> sum =
      rational_sum(node.polynomials[0], node.polynomials[1], node.polynomials[2]);
  return sum ? Algebra::constant(*sum) : algebra_.unknown();
}

}  // namespace pidigits
