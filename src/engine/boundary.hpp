// A digit is proven or it is not printed. Digits beyond the last, the guard digits, prove it unless they are
// all zeros or all nines: the value is then close to a boundary, and is computed again with more of them.
#pragma once

#include "engine/compute.hpp"

namespace pidigits {

u64 first_guard_digits(const Job& job);
// For a job whose own were too few.
u64 next_guard_digits(const Job& job);

// Whether the last digit is proven, in each base. Where it is not, and the job has as many guard digits as
// are worth trying, this throws a BoundaryError that names the boundary.
bool is_decided(const Job& job, const Computed& result);

}  // namespace pidigits
