// A sum or product before its carries: the sum of column(i) B^i. A warp turns each segment of its columns
// into limbs, and a scan over the segments settles what overflows from one into the next.
#pragma once

#include "kernels/limbs/view.h"

NAMESPACE(pidigits)

// low + middle B + high B^2, with high < 2^31.
typedef struct {
  u64 low, middle;
  u32 high;
} Column;

HOST_DEVICE Column column_of(u128 x) { return (Column){low_half(x), high_half(x), 0}; }
HOST_DEVICE Column zero_column() { return (Column){0, 0, 0}; }

HOST_DEVICE Column column_plus(Column column, u128 x) {
  const u128 sum = wide_sum(from_halves(column.middle, column.low), x);
  return (Column){low_half(sum), high_half(sum), column.high + is_below(sum, x)};
}

// A warp takes a group of columns at a time. A segment is a power of two of groups, and mostly four.
CONSTANT(u32, kGroupLimbs, 32);
CONSTANT(int, kLongSegmentGroups, 4);
CONSTANT(u32, kLongSegmentLimbs, (kLongSegmentGroups * kGroupLimbs));

// The columns from `first` on, which become `out`. Segments begin at multiples of their length.
typedef struct {
  Limbs out;
  u64 first;
  GLOBAL u128* overflows;  // one for each segment, followed by the scan's scratch
  u32 segment_limbs;
} Window;

#define WINDOW(name) \
  LIMBS(name##_out), const u64 name##_first, POINTER(u128, name##_overflows), const u32 name##_segment_limbs
#define LOCATE_WINDOW(name) \
  LOCATE_LIMBS(name##_out); \
  LOCATE(name##_overflows); \
  const Window name = {name##_out, name##_first, name##_overflows, name##_segment_limbs}

HOST_DEVICE u64 segment_of(Window window, u64 place) { return place >> top_bit(window.segment_limbs); }

// Of each item.
HOST_DEVICE u64 segments_in(Window window) {
  return segment_of(window, window.first + window.out.size - 1) - segment_of(window, window.first) + 1;
}

END_NAMESPACE
