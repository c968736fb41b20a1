// A value in scientific notation.
#pragma once

#include "formula/constant.hpp"

namespace pidigits {

struct ScientificForm {
  Constant significand;  // from 1 to below the base in size, or exactly zero
  i64 exponent;
};

// Throws InputError for a value that cannot be told from zero.
ScientificForm scientific_form(const Constant& constant, int base = 10);

}  // namespace pidigits
