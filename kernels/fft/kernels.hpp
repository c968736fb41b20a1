// The kernels around cuFFT's transforms.
#pragma once

#include <vector_types.h>

#include "kernels/fft/words.hpp"
#include "kernels/limbs/steps.hpp"
#include "platform/gpu_queue.hpp"

namespace pidigits::fft {

// A batch's points, item after item.
struct Spectra {
  double2* points = nullptr;
  u64 count = 0;
};

void pack(gpu::Queue& queue, const Shape& shape, const Limbs& x, const Spectra& out);

struct PointWork {
  u64 count;  // of the batch
  int step_count;
  Step steps[kMaxSteps];
  Spectra slots[kMaxSteps + 1];
};

void multiply_points(gpu::Queue& queue, const Shape& shape, const PointWork& work);

// Rounds the words and carries within each segment, which must be long. Sets `doubtful` where a word cannot
// be trusted.
void unpack(gpu::Queue& queue, const Shape& shape, const Spectra& spectra, const Window& window,
            int* doubtful);

}  // namespace pidigits::fft
