// Logarithms of rationals, by Zuniga's series (arXiv 2506.08245 and 2506.10321).
#pragma once

#include <optional>

#include "formula/value.hpp"

namespace pidigits {

// For x > 0. None where x is so long that the arithmetic-geometric mean is faster.
std::optional<Value> log_by_series(const mpq_class& x, Role role);

}  // namespace pidigits
