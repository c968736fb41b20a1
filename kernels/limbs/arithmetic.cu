// Sums, shifts and scaling: a thread works out a column, and its warp carries.
#include "kernels/limbs/cuda.hpp"
#include "kernels/limbs/segment.cuh"

namespace pidigits::cuda {
namespace {

__global__ void combine_kernel(Combination sum, Window window) {
  store_columns(window, [&](u64 item, u64 place) { return Column::of(sum.column(item, place)); });
}

__global__ void combine_bits_kernel(BitOperation operation) {
  if (const u64 place = thread_index(); place < operation.out.size)
    operation.out.data[place] = operation.limb(place);
}

}  // namespace

void combine(const Stream& stream, const Combination& sum, u64* scratch) {
  const Window window{sum.out, 0, reinterpret_cast<u128*>(scratch), kLongSegmentLimbs};
  launch(stream, "combine", combine_kernel, segment_grid(window), sum, window);
  if (!sum.only_moves()) settle_carries(stream, window);
}

void combine_bits(const Stream& stream, const BitOperation& operation) {
  launch(stream, "combine_bits", combine_bits_kernel, threads(operation.out.size), operation);
}

}  // namespace pidigits::cuda
