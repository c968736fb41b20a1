// The series' leaves on a GPU.
#pragma once

#include "kernels/series/leaf.hpp"
#include "platform/gpu_queue.hpp"

namespace pidigits::gpu {

void sum_leaves(Queue& queue, const Leaves& leaves);

}  // namespace pidigits::gpu
