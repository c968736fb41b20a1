// The check of a root, or of a quotient: multiplying it back.
#pragma once

#include <gmpxx.h>

#include "bigint/real/real.hpp"

namespace pidigits {

// Whether x's error bound leaves room for base^exponent.
bool may_be_power(const RealArithmetic& reals, const Real& x, const mpq_class& base,
                  const mpq_class& exponent);

}  // namespace pidigits
