// The warm-up problems' three patterns, a map, a reduction and a stencil, on each kind of device.
#pragma once

#include <functional>
#include <span>

#include "kernels/baselines/formulas.h"
#include "platform/device.hpp"
#include "platform/gpu_queue.hpp"

namespace pidigits::baselines {

// By the device's own clock. What needs no copy takes 0.
struct Seconds {
  double upload = 0;
  double kernel = 0;
  double download = 0;

  double total() const { return upload + kernel + download; }
};

struct Reduced {
  double value = 0;
  Seconds seconds;
};

// (side + 2)^2 temperatures, row by row. The outermost are the edges, which never change.
struct Plate {
  std::span<double> cells;
  u64 side;

  u64 width() const { return side + 2; }
};

// Asking the host after every step would take a GPU longer than the step. Even, so that a round ends in the
// buffer where it began.
inline constexpr int kStepsPerRound = 100;

// Hears the largest change of a round's last step, and says whether to stop.
using Settled = std::function<bool(double change)>;

// Adds to every element.
Seconds add(Device device, std::span<float> array, float addend);

// Combines all the items.
Reduced reduce(Device device, Reduction reduction, u64 size, u64 seed);

// Takes rounds of Jacobi steps until the plate has settled.
Seconds relax(Device device, Plate plate, const Settled& settled);

// What they call on the CPU, and under CUDA.

Seconds cpu_add(std::span<float> array, float addend);
Reduced cpu_reduce(Reduction reduction, u64 size, u64 seed);
Seconds cpu_relax(Plate plate, const Settled& settled);

Reduced cuda_reduce(gpu::Queue& queue, Reduction reduction, u64 size, u64 seed);

}  // namespace pidigits::baselines
