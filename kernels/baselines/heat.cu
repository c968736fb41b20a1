// A stencil: every cell becomes the mean of its four neighbours. A step reads one plate and writes another,
// since blocks run in no known order, and only the end of a launch makes them all wait.
#include "kernels/baselines/device_reduce.cuh"
#include "kernels/baselines/kernels.hpp"
#include "kernels/baselines/timed.cuh"
#include "platform/cuda/launch.cuh"

namespace pidigits::baselines {
namespace {

constexpr unsigned kColumns = cuda::kWarp;  // so that a warp reads one stretch of a row
constexpr unsigned kRows = cuda::kBlock / kColumns;

// A block copies its tile and the ring of cells around it to shared memory. Each cell is then fetched about
// once and used four times.
__global__ void step(const double* __restrict__ from, double* __restrict__ to, u64 side,
                     unsigned tiles_across) {
  __shared__ double tile[kRows + 2][kColumns + 2];
  const u64 width = side + 2;
  const unsigned x = threadIdx.x + 1;
  const unsigned y = threadIdx.y + 1;
  const u64 column = blockIdx.x % tiles_across * kColumns + x;
  const u64 row = blockIdx.x / tiles_across * kRows + y;
  const u64 at = row * width + column;
  const bool inside = row <= side && column <= side;
  if (inside) {
    tile[y][x] = from[at];
    if (y == 1) tile[y - 1][x] = from[at - width];
    if (x == 1) tile[y][x - 1] = from[at - 1];
    if (y == kRows || row == side) tile[y + 1][x] = from[at + width];
    if (x == kColumns || column == side) tile[y][x + 1] = from[at + 1];
  }
  __syncthreads();  // every thread must get here, those outside the plate too
  if (inside) to[at] = mean_of(tile[y - 1][x], tile[y + 1][x], tile[y][x - 1], tile[y][x + 1]);
}

struct Change {
  const double* before;
  const double* after;

  HOST_DEVICE double operator()(u64 at) const { return fabs(after[at] - before[at]); }
};

struct Larger {
  HOST_DEVICE double operator()(double a, double b) const { return fmax(a, b); }
};

}  // namespace

Seconds cuda_relax(int card, Plate plate, const Settled& settled) {
  const cuda::Stream stream(card);
  const std::size_t bytes = plate.cells.size_bytes();
  const auto current = stream.allocate<double>(plate.cells.size());
  const auto other = stream.allocate<double>(plate.cells.size());
  DeviceReduction<Change, Larger> largest_change(stream, plate.cells.size(), {other.get(), current.get()});
  const auto tiles_across = static_cast<unsigned>(ceil_div(plate.side, kColumns));
  const cuda::Grid grid{tiles_across * ceil_div(plate.side, kRows), dim3(kColumns, kRows)};

  Seconds seconds;
  seconds.upload = timed(stream, [&] {
    stream.upload(current.get(), plate.cells.data(), bytes);
    stream.upload(other.get(), plate.cells.data(), bytes);  // for its edges
  });
  seconds.kernel = timed(stream, [&] {
    do {
      for (int done = 0; done < kStepsPerRound; done += 2) {
        cuda::launch(stream, "heat_step", step, grid, current.get(), other.get(), plate.side, tiles_across);
        cuda::launch(stream, "heat_step", step, grid, other.get(), current.get(), plate.side, tiles_across);
      }
      largest_change.enqueue();
    } while (!settled(largest_change.result()));
  });
  seconds.download = timed(stream, [&] { stream.download(plate.cells.data(), current.get(), bytes); });
  return seconds;
}

}  // namespace pidigits::baselines
