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

// A warp takes a group of columns at a time. A segment is a few groups, and mostly four.
CONSTANT(u32, kGroupLimbs, 32);
CONSTANT(int, kLongSegmentGroups, 4);
CONSTANT(u32, kLongSegmentLimbs, (kLongSegmentGroups * kGroupLimbs));

// The columns from `first` on, in segments that begin at multiples of their length.
typedef struct {
  u64 first;
  u32 segment_limbs;
  u32 first_segment, skipped;  // the segment of `first`, and its columns before that
  u32 segments;                // of each item
} Span;

// Those columns become `out`.
typedef struct {
  Limbs out;
  GLOBAL u128* overflows;  // one for each segment, followed by the scan's scratch
  Span span;
} Window;

#define WINDOW(name) LIMBS(name##_out), POINTER(u128, name##_overflows), const Span name##_span
#define LOCATE_WINDOW(name) \
  LOCATE_LIMBS(name##_out); \
  LOCATE(name##_overflows); \
  const Window name = {name##_out, name##_overflows, name##_span}

END_NAMESPACE
