// Carries between segments. One can ripple through a whole number, so a scan finds them, in linear work.
#include <cub/device/device_scan.cuh>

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
    const u64 place = index % per_item * kSegmentLimbs - window.first % kSegmentLimbs;
    limbs = window.out.item(index / per_item) + place;
    size = static_cast<u32>(std::min(u64{kSegmentLimbs}, window.out.size - place));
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

__global__ void add_spills(Window window, u32 segments, CarryState* states) {
  const auto index = static_cast<u32>(thread_index());
  if (index >= segments) return;
  const Segment segment(window, index);
  states[index] = segment.size == 0 ? CarryState::absorbs : segment.add(window.spills[index - 1]);
}

struct Chain {
  __device__ CarryState operator()(CarryState below, CarryState above) const {
    return above == CarryState::passes ? below : above;
  }
};

__global__ void add_carries(Window window, u32 segments, const CarryState* states) {
  const u64 index = thread_index() + 1;
  if (index < segments && states[index - 1] == CarryState::generates)
    Segment(window, static_cast<u32>(index)).add(1);
}

}  // namespace

void settle_carries(const Stream& stream, const Window& window) {
  if (window.segments() == 1) return;
  const auto segments = static_cast<u32>(window.out.count * window.segments());
  auto* states = reinterpret_cast<CarryState*>(window.spills + segments);
  launch(stream, add_spills, threads(segments), window, segments, states);
  if (window.segments() == 2) return;  // the second segment's carry leaves the item
  std::size_t scratch_bytes = scan_scratch_bytes(segments);
  check(cub::DeviceScan::InclusiveScan(states + segments, scratch_bytes, states, states, Chain{}, segments,
                                       stream.select()),
        "scanning carries");
  launch(stream, add_carries, threads(segments), window, segments, states);
}

}  // namespace pidigits::cuda
