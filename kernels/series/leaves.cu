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

__global__ void sum_leaves_kernel(Leaves leaves) {
  u64* first = shared_memory<u64>();
  u64* second = first + leaves.q.size * kPitch;
  const u64 leaf = thread_index();
  if (leaf < leaves.q.count) leaf_p(leaves, leaf, first + threadIdx.x, kPitch);
  copy_out(first, leaves.p);
  if (leaf < leaves.q.count) leaf_q_and_t(leaves, leaf, first + threadIdx.x, second + threadIdx.x, kPitch);
  copy_out(first, leaves.q);
  copy_out(second, leaves.t);
}

}  // namespace

void sum_leaves(const Stream& stream, const Leaves& leaves) {
  launch(stream, sum_leaves_kernel,
         {ceil_div(leaves.q.count, kWarp), kWarp, 2 * leaves.q.size * kPitch * sizeof(u64)}, leaves);
}

}  // namespace pidigits::cuda
