// BBP in rounds of terms, between which the sums can be saved, and which a team can share.
#pragma once

#include "bbp/digits.hpp"
#include "engine/run.hpp"

namespace pidigits {

// What bbp_digits gives, with the job's threads, checkpoints and team. A team must have been started.
std::string far_bbp_digits(const Job& job, Device device, u64 from, u64 count,
                           const BbpProgress& progress = {});

}  // namespace pidigits
