// The bottom of the series' tree: a thread for each leaf, in shared memory.
#include "kernels/series/cuda.hpp"
#include "platform/cuda/launch.cuh"

namespace pidigits::cuda {
namespace {

// A block is one warp, since shared memory limits how many run. Limb i of a lane's number is at
// i kPitch + lane: the lanes meet different banks when they work, and when they copy one number out together.
constexpr int kPitch = kWarp + 1;

__device__ void copy_out(const u64* numbers, const Limbs& out) {
  __syncwarp();
  const u64 first = u64{blockIdx.x} * kWarp;
  for (u32 lane = 0; lane < kWarp && first + lane < out.count; ++lane) {
    for (u32 i = threadIdx.x; i < out.size; i += kWarp)
      out.item(first + lane)[i] = numbers[i * kPitch + lane];
  }
  __syncwarp();
}

template <int kWide, int kNarrow>
__global__ void sum_leaves_kernel(const __grid_constant__ Leaves leaves) {
  u64* const q = shared_memory<u64>();
  const auto room = static_cast<u32>(leaves.q.size) * kPitch;
  const u64 leaf = thread_index();
  u64* const own = q + threadIdx.x;
  if (leaf < leaves.r.count) leaf_r<kNarrow>(leaves, leaf, own, kPitch);
  copy_out(q, leaves.r);
  if (leaf < leaves.q.count)
    leaf_q_and_t<kWide, kNarrow>(leaves, leaf, {own, own + room, own + 2 * room, own + 3 * room, kPitch});
  copy_out(q, leaves.q);
  copy_out(q + room, leaves.t);
  if (!leaves.series.harmonic) return;
  copy_out(q + 2 * room, leaves.dq);
  copy_out(q + 3 * room, leaves.dt);
}

}  // namespace

void sum_leaves(const Stream& stream, const Leaves& leaves) {
  const u64 limbs = std::max(leaves.r.size, (leaves.series.harmonic ? 4 : 2) * leaves.q.size);
  const Grid grid{ceil_div(leaves.q.count, kWarp), kWarp, limbs * kPitch * sizeof(u64)};
  with_widths(leaves.widths, [&]<int kWide, int kNarrow>() {
    launch(stream, "sum_leaves", sum_leaves_kernel<kWide, kNarrow>, grid, leaves);
  });
}

}  // namespace pidigits::cuda
