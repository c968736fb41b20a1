// A sum or product before its carries: the sum of column(i) B^i. A warp turns each segment of its columns
// into limbs, and a scan over the segments settles what overflows from one into the next.
#pragma once

#include "kernels/limbs/limbs.hpp"

namespace pidigits {

// low + middle B + high B^2, with high < 2^31.
struct Column {
  u64 low = 0;
  u64 middle = 0;
  u32 high = 0;

  HOST_DEVICE static Column of(u128 x) { return {static_cast<u64>(x), static_cast<u64>(x >> 64)}; }

  HOST_DEVICE void add(u128 x) {
    const u128 sum = (u128{middle} << 64 | low) + x;
    *this = {static_cast<u64>(sum), static_cast<u64>(sum >> 64), high + (sum < x)};
  }
};

// A segment is one group of a warp's columns, or four where the warp has them side by side.
inline constexpr u64 kGroupLimbs = 32;
inline constexpr u64 kLongSegmentLimbs = 4 * kGroupLimbs;

// What a segment does with a carry into it.
enum class CarryState : unsigned char { absorbs, passes, generates };

// The columns from `first` on, which become `out`. Segments begin at multiples of their length.
struct Window {
  Limbs out;
  u64 first = 0;
  u128* overflows = nullptr;  // one for each segment, followed by the scan's scratch
  u32 segment_limbs = kGroupLimbs;

  HOST_DEVICE u64 segment_of(u64 place) const {
    return segment_limbs == kGroupLimbs ? place / kGroupLimbs : place / kLongSegmentLimbs;
  }
  // Of each item.
  HOST_DEVICE u64 segments() const { return segment_of(first + out.size - 1) - segment_of(first) + 1; }
};

// The scan keeps a byte for each segment, and for each of at most so many stretches of them.
inline constexpr u64 kMaxCarryStretches = 4096;

// The limbs behind Window::overflows, wherever the window begins.
inline u64 carry_scratch(const Limbs& out) {
  const u64 segments = out.count * (out.size / kGroupLimbs + 2);
  return round_up(2 * segments + (segments + kMaxCarryStretches) / sizeof(u64) + 1, kGroupLimbs);
}

}  // namespace pidigits
