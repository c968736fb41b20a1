// Carries within a segment: a warp turns 32 columns into 32 limbs and an overflow, without a loop.
#pragma once

#include "kernels/limbs/column.hpp"
#include "platform/cuda/launch.cuh"

namespace pidigits::cuda {

// Writes the limbs of one item. All lanes of a warp call together, for consecutive columns. A Place of 32
// bits is cheaper, where it holds the window's end.
template <class Place>
class SegmentWriter {
 public:
  __device__ SegmentWriter(const Window& window, u64 item)
      : limbs_(window.out.item(item) - window.first),
        overflows_(window.overflows + item * window.segments()),
        first_(static_cast<Place>(window.first)),
        size_(static_cast<Place>(window.out.size)),
        groups_(static_cast<u32>(ceil_div(first_ % kGroupLimbs + size_, kGroupLimbs))) {}

  __device__ bool wants_group_of(Place place) const { return group_of(place) < groups_; }
  __device__ bool wants(Place place) const { return place - first_ < size_; }

  // For a window whose segments are single groups.
  __device__ void store(Place place, Column column) const {
    const u128 overflow = store_group(place, wants(place) ? column : Column{});
    store_overflow(group_of(place), overflow);
  }

  // The last lane gets the group's overflow.
  __device__ u128 store_group(Place place, Column column) const {
    const unsigned lane = threadIdx.x % kWarp;
    const auto from_below = [&](auto value) {
      const auto neighbours = __shfl_up_sync(kAllLanes, value, 1);
      return lane == 0 ? 0 : neighbours;
    };
    u64 limb = column.low + from_below(column.middle);
    u32 upward = from_below(column.high) + (limb < column.low);
    const u32 arriving = from_below(upward);
    limb += arriving;
    // Only carries of 1 are left, and those are rare. Adding the lanes that generate one to those that would
    // pass it on lets the adder of one word ripple them all.
    if (const u32 generate = __ballot_sync(kAllLanes, limb < arriving); generate != 0) {
      const u32 pass = __ballot_sync(kAllLanes, limb == ~u64{0});
      const u64 carries = (2 * u64{generate} + pass) ^ pass;
      limb += carries >> lane & 1;
      upward += static_cast<u32>(carries >> kWarp);
    }
    if (wants(place)) limbs_[place] = limb;
    return (u128{column.high} << 64 | column.middle) + upward;
  }

  __device__ void store_overflow(u32 segment, u128 overflow) const {
    if (threadIdx.x % kWarp == kWarp - 1) overflows_[segment] = overflow;
  }

 private:
  __device__ u32 group_of(Place place) const {
    return static_cast<u32>(place / kGroupLimbs) - static_cast<u32>(first_ / kGroupLimbs);
  }

  u64* limbs_;  // where the limb of place 0 would be
  u128* overflows_;
  Place first_, size_;
  u32 groups_;
};

// A warp for each long segment.
inline Grid segment_grid(const Window& window) {
  return threads(window.out.count * window.segments() * kWarp);
}

// The segment of this thread's warp on that grid. The last warps may have an item past the batch.
struct LongSegment {
  static constexpr int kGroups = kLongSegmentLimbs / kGroupLimbs;

  u32 item;
  u32 index;  // within the item
  u64 first;  // place

  __device__ explicit LongSegment(const Window& window) {
    const auto warp = static_cast<u32>(thread_index() / kWarp);
    const auto per_item = static_cast<u32>(window.segments());
    item = warp / per_item;
    index = warp % per_item;
    first = (window.first / kLongSegmentLimbs + index) * kLongSegmentLimbs;
  }

  // column(group, place) gives the lane's Column in each group.
  template <class ColumnAt>
  __device__ void store(const Window& window, ColumnAt column) const {
    const SegmentWriter<u64> writer(window, item);
    const u32 lane = threadIdx.x % kWarp;
    Column columns[kGroups];
    UNROLL
    for (int i = 0; i < kGroups; ++i) {
      const u64 place = first + lane + i * kGroupLimbs;
      if (writer.wants(place)) columns[i] = column(i, place);
    }
    u128 overflow = 0;
    UNROLL
    for (int i = 0; i < kGroups; ++i) {
      const u64 place = first + lane + i * kGroupLimbs;
      if (!writer.wants_group_of(place)) continue;
      if (i != 0) {
        const u64 low = __shfl_sync(kAllLanes, static_cast<u64>(overflow), kWarp - 1);
        const u32 high = __shfl_sync(kAllLanes, static_cast<u32>(overflow >> 64), kWarp - 1);
        if (lane == 0) columns[i].add(u128{high} << 64 | low);
      }
      overflow = writer.store_group(place, columns[i]);
    }
    writer.store_overflow(index, overflow);
  }
};

// The body of a kernel on that grid, where column(item, place) gives a Column.
template <class ColumnAt>
__device__ void store_columns(const Window& window, ColumnAt column) {
  const LongSegment segment(window);
  if (segment.item >= window.out.count) return;
  segment.store(window, [&](int /*group*/, u64 place) { return column(segment.item, place); });
}

}  // namespace pidigits::cuda
