// Values whose series depend on the precision, and so are not known until it is.
#pragma once

#include "formula/value.hpp"
#include "series/sum.hpp"

namespace pidigits {

// The main series, and the short one that only the primary formula adds. Each needs checkpoints of its own.
struct EulerContexts {
  const SeriesContext& main;
  const SeriesContext& correction;
};

Real euler_constant(const EulerContexts& contexts, Role role, const Real& log_2, const Real& log_5, u64 size);

// For x in (0, 1).
Real gamma_function(const SeriesContext& context, Role role, const mpq_class& x, const Real& inverse_e,
                    u64 size);

}  // namespace pidigits
