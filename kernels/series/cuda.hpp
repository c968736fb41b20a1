// The series' leaves on a CUDA card. This header needs no CUDA.
#pragma once

#include "kernels/series/leaf.hpp"

namespace pidigits::cuda {

class Stream;

void sum_leaves(const Stream& stream, const Leaves& leaves);

}  // namespace pidigits::cuda
