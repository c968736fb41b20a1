// Carries within a segment: a warp turns 32 columns into 32 limbs and a spill, without a loop.
#pragma once

#include "kernels/limbs/column.hpp"
#include "platform/cuda/launch.cuh"

namespace pidigits::cuda {

// Writes the segments of one item. All lanes of a warp call together, for consecutive columns.
class SegmentWriter {
 public:
  __device__ SegmentWriter(const Window& window, u64 item)
      : limbs_(window.out.item(item)),
        spills_(window.spills + item * window.segments()),
        first_(window.first),
        size_(window.out.size),
        segments_(static_cast<u32>(window.segments())) {}

  __device__ bool wants_segment_of(u64 place) const { return segment_of(place) < segments_; }
  __device__ bool wants(u64 place) const { return place - first_ < size_; }

  __device__ void store(u64 place, Column column) const {
    const unsigned lane = threadIdx.x % kWarp;
    const auto from_below = [&](auto value) {
      const auto neighbours = __shfl_up_sync(kAllLanes, value, 1);
      return lane == 0 ? 0 : neighbours;
    };
    if (!wants(place)) column = {};
    u64 limb = column.low + from_below(column.middle);
    const u32 upward = from_below(column.high) + (limb < column.low);
    const u32 arriving = from_below(upward);
    limb += arriving;
    // Only carries of 1 are left. Adding the lanes that generate one to those that would pass it on lets the
    // adder of one word ripple them all.
    const u32 generate = __ballot_sync(kAllLanes, limb < arriving);
    const u32 pass = __ballot_sync(kAllLanes, limb == ~u64{0});
    const u64 carries = (2 * u64{generate} + pass) ^ pass;
    if (wants(place)) limbs_[place - first_] = limb + (carries >> lane & 1);
    if (lane == kWarp - 1) {
      spills_[segment_of(place)] = (u128{column.high} << 64 | column.middle) + (upward + (carries >> kWarp));
    }
  }

 private:
  __device__ u32 segment_of(u64 place) const {
    return static_cast<u32>(place / kSegmentLimbs) - static_cast<u32>(first_ / kSegmentLimbs);
  }

  u64* limbs_;
  u128* spills_;
  u64 first_, size_;
  u32 segments_;
};

// A warp takes so many segments, to spread the cost of finding its item.
inline constexpr u32 kSegmentsPerWarp = 4;

HOST_DEVICE u64 warps_per_item(const Window& window) { return ceil_div(window.segments(), kSegmentsPerWarp); }

inline Grid segment_grid(const Window& window) {
  return threads(window.out.count * warps_per_item(window) * kWarp);
}

// The body of a kernel on that grid, where column(item, place) gives a Column.
template <class ColumnAt>
__device__ void store_columns(const Window& window, ColumnAt column) {
  const auto warp = static_cast<u32>(thread_index() / kWarp);
  const auto per_item = static_cast<u32>(warps_per_item(window));
  const u32 item = warp / per_item;
  if (item >= window.out.count) return;
  const SegmentWriter writer(window, item);
  const u64 first =
      (window.first_segment() + warp % per_item * kSegmentsPerWarp) * kSegmentLimbs + threadIdx.x % kWarp;
  Column columns[kSegmentsPerWarp];
  UNROLL
  for (u32 i = 0; i < kSegmentsPerWarp; ++i) {
    const u64 place = first + i * kSegmentLimbs;
    if (writer.wants(place)) columns[i] = column(item, place);
  }
  UNROLL
  for (u32 i = 0; i < kSegmentsPerWarp; ++i) {
    const u64 place = first + i * kSegmentLimbs;
    if (writer.wants_segment_of(place)) writer.store(place, columns[i]);
  }
}

}  // namespace pidigits::cuda
