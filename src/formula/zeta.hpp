// Riemann's zeta function at any integer from 2 on.
#pragma once

#include "bigint/real/real.hpp"
#include "formula/value.hpp"

namespace pidigits {

// zeta(n) / pi^n, for an even n. It takes about n^2 / 8 steps.
mpq_class zeta_over_pi_power(u64 n);

// Throws LimitError where the work would be beyond reach.
Real zeta_function(const RealArithmetic& reals, Role role, u64 s);

}  // namespace pidigits
