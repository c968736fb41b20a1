// The series' leaves on the CPU's cores.
#pragma once

#include "kernels/series/leaf.hpp"

namespace pidigits::cpu {

void sum_leaves(int threads, const Leaves& leaves);

}  // namespace pidigits::cpu
