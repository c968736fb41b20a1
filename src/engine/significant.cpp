#include "engine/significant.hpp"

#include "engine/run.hpp"

namespace pidigits {
namespace {

// To about a double's precision. The trial evaluation of a quotient goes on until its divisor is distinct.
double logarithm_of(const Constant& constant, int base) try {
  if (const mpq_class* x = rational_value_of(&constant))
    return (log2_of(x->get_num()) - log2_of(x->get_den())) / std::log2(base);
  return -Formula(1 / Value(constant.primary.root())).log2_value() / std::log2(base);
} catch (const PrecisionError&) {
  throw InputError("the value cannot be told from zero, so it has no significant digits");
}

// A value that cannot be told from 1 counts as 1, which is right once it is rounded.
bool is_below_one(const Constant& constant) try {
  const Job job{.digits = 0, .device = Device{}, .threads = 1, .constant = &constant};
  return run(job, [](std::string_view) {}).integer_part.ends_with('0');
} catch (const BoundaryError&) {
  return false;
}

}  // namespace

// The nearest power leaves a value of at most about sqrt(base), and at least its inverse.
ScientificForm scientific_form(const Constant& constant, int base) {
  ScientificForm form{constant, 0};
  if (const mpq_class* x = rational_value_of(&constant); x != nullptr && *x == 0) return form;
  const auto move_point = [&](i64 places) {
    form.exponent += places;
    form.significand = over_power(constant, base, form.exponent);
  };
  for (double left = logarithm_of(constant, base); std::abs(left) > 0.6;
       left = logarithm_of(form.significand, base))
    move_point(std::llround(left));
  if (is_below_one(form.significand)) move_point(-1);
  return form;
}

}  // namespace pidigits
