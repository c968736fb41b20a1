// Series whose sum is plainly rational: short finite ones, and those that telescope, as geometric ones do.
#pragma once

#include <optional>

#include "series/polynomial.hpp"

namespace pidigits {

// Of the series of series.hpp, provided that it converges and has no pole.
std::optional<mpq_class> rational_sum(const Polynomial& p, const Polynomial& q, const Polynomial& r);

}  // namespace pidigits
