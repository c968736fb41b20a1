// Carries between segments. A segment generates a carry, passes one on, or absorbs it:
//   carry(i + 1) = generates(i) or (passes(i) and carry(i)).
// That rule is associative, so a scan finds all carries in linear work, even one that ripples through a whole
// number (Blelloch, "Prefix sums and their applications", 1990). Each block of threads scans a stretch of
// segments, and a second kernel passes carries between stretches.
#include <cub/block/block_scan.cuh>

#include "kernels/limbs/cuda.hpp"
#include "platform/cuda/launch.cuh"

namespace pidigits::cuda {
namespace {

// The limbs of a segment that is not its item's first, or none.
struct Segment {
  u64* limbs = nullptr;
  u32 size = 0;

  __device__ Segment(const Window& window, u32 index) {
    const auto per_item = static_cast<u32>(window.segments());
    if (index % per_item == 0) return;
    const u64 place =
        u64{index % per_item} * window.segment_limbs - (window.first & (window.segment_limbs - 1));
    limbs = window.out.item(index / per_item) + place;
    size = static_cast<u32>(std::min(u64{window.segment_limbs}, window.out.size - place));
  }

  // The carry nearly always dies within three limbs, and the search for a limb that is not all ones in the
  // first.
  __device__ CarryState add(u128 carry) const {
    bool all_ones = true;
    for (u32 i = 0; i < size && (carry != 0 || all_ones); ++i, carry >>= 64) {
      carry += limbs[i];
      limbs[i] = static_cast<u64>(carry);
      all_ones &= static_cast<u64>(carry) == ~u64{0};
    }
    return carry != 0 ? CarryState::generates : all_ones ? CarryState::passes : CarryState::absorbs;
  }
};

struct Chain {
  __device__ CarryState operator()(CarryState below, CarryState above) const {
    return above == CarryState::passes ? below : above;
  }
};

struct Stretches {
  u32 segments;
  u32 length;            // in segments: a multiple of kBlock
  CarryState* incoming;  // for each segment: of those before it in its stretch, together
  CarryState* wholes;    // for each stretch

  __device__ u32 start() const { return blockIdx.x * length; }
  __device__ u32 end() const { return std::min(start() + length, segments); }
};

__global__ void add_overflows(Window window, Stretches stretches) {
  using Scan = cub::BlockScan<CarryState, kBlock, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage scratch;
  CarryState so_far = CarryState::passes;
  for (u32 first = stretches.start(); first < stretches.end(); first += kBlock) {
    const u32 index = first + threadIdx.x;
    const bool exists = index < stretches.segments;
    const Segment segment(window, exists ? index : 0);
    const CarryState own = segment.size == 0 ? CarryState::absorbs : segment.add(window.overflows[index - 1]);
    CarryState incoming, together;
    Scan(scratch).ExclusiveScan(own, incoming, so_far, Chain{}, together);
    so_far = Chain{}(so_far, together);
    if (incoming == CarryState::generates) segment.add(1);
    if (exists) stretches.incoming[index] = incoming;
    __syncthreads();
  }
  if (threadIdx.x == 0) stretches.wholes[blockIdx.x] = so_far;
}

// The first segment of all absorbs, so the search ends.
__global__ void add_carries(Window window, Stretches stretches) {
  if (blockIdx.x == 0) return;
  const CarryState* below = stretches.wholes + blockIdx.x - 1;
  while (*below == CarryState::passes) --below;
  if (*below == CarryState::absorbs) return;
  for (u32 index = stretches.start() + threadIdx.x; index < stretches.end(); index += kBlock) {
    if (stretches.incoming[index] == CarryState::passes) Segment(window, index).add(1);
  }
}

}  // namespace

void settle_carries(const Stream& stream, const Window& window) {
  if (window.segments() == 1) return;
  const auto segments = static_cast<u32>(window.out.count * window.segments());
  const auto length = static_cast<u32>(round_up(ceil_div(segments, kMaxCarryStretches), kBlock));
  auto* states = reinterpret_cast<CarryState*>(window.overflows + segments);
  const Stretches stretches{segments, length, states, states + segments};
  const Grid grid{ceil_div(segments, length)};
  launch(stream, "add_overflows", add_overflows, grid, window, stretches);
  // Stretches that hold whole items have nothing to pass on.
  if (grid.blocks > 1 && length % window.segments() != 0)
    launch(stream, "add_carries", add_carries, grid, window, stretches);
}

}  // namespace pidigits::cuda
