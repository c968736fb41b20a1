// Carries between segments. A segment generates a carry, passes one on, or absorbs it:
//   carry(i + 1) = generates(i) or (passes(i) and carry(i)).
// So the nearest segment below that does not pass decides. That rule is associative, and a scan finds all
// carries in linear work, even one that ripples through a whole number (Blelloch, "Prefix sums and their
// applications", 1990). Each block of threads scans a stretch of segments, and a second kernel passes carries
// between stretches.
#include "kernels/limbs/column.h"

NAMESPACE(pidigits)

enum { kAbsorbs, kPasses, kGenerates };

// Adds to a segment, and says what that then does with a carry. An item's first segment takes none.
//
// The carry nearly always dies within two limbs, which are read together.
DEVICE u8 add_to_segment(Window window, u32 segment, u128 carry) {
  const u32 per_item = window.span.segments;
  if (segment % per_item == 0) return kAbsorbs;
  const u64 place = (u64)(segment % per_item) * window.span.segment_limbs - window.span.skipped;
  GLOBAL u64* limbs = item_of(window.out, segment / per_item) + place;
  const u32 size = (u32)min((u64)window.span.segment_limbs, window.out.size - place);
  if (size == 1) {  // the item's last
    limbs[0] += low_half(carry);
    return kAbsorbs;
  }
  const u128 sum = wide_sum(from_halves(limbs[1], limbs[0]), carry);
  if ((low_half(carry) | high_half(carry)) !=
      0) {  // half of a sum's are zero, and the limbs may lie across the bus
    limbs[0] = low_half(sum);
    limbs[1] = high_half(sum);
  }
  bool carries = is_below(sum, carry);
  bool all_ones = (low_half(sum) & high_half(sum)) == ~(u64)0;
  for (u32 i = 2; i < size && (carries || all_ones); ++i) {
    limbs[i] += carries;
    carries = carries && limbs[i] == 0;
    all_ones = all_ones && limbs[i] == ~(u64)0;
  }
  return carries ? kGenerates : all_ones ? kPasses : kAbsorbs;
}

// Of the first `count` states together, above one more.
DEVICE u8 joint_state(LOCAL const u8* states, u32 count, u8 lowest) {
  while (count != 0 && states[count - 1] == kPasses) --count;
  return count == 0 ? lowest : states[count - 1];
}

// A stretch has `stretch_length` segments, a multiple of kBlock. `incoming` gets, for each segment, the joint
// state of those before it in its stretch, and `wholes` that of each stretch.
KERNEL(kBlock)
add_overflows(const u32 first_block, WINDOW(window), const u32 segments, const u32 stretch_length,
              POINTER(u8, incoming), POINTER(u8, wholes)) {
  SHARED u8 states[kBlock];
  LOCATE_WINDOW(window);
  LOCATE(incoming);
  LOCATE(wholes);
  const u32 stretch = block_index(first_block), thread = thread_in_block();
  const u32 end = min((stretch + 1) * stretch_length, segments);
  u8 so_far = kPasses;
  for (u32 first = stretch * stretch_length; first < end; first += kBlock) {
    const u32 segment = first + thread;
    const bool exists = segment < end;
    states[thread] = exists && segment != 0 ? add_to_segment(window, segment, window.overflows[segment - 1])
                                            : (u8)kAbsorbs;
    block_barrier();
    const u8 below = joint_state(states, thread, so_far);
    so_far = joint_state(states, kBlock, so_far);
    if (exists) incoming[segment] = below;
    if (exists && below == kGenerates) add_to_segment(window, segment, from_halves(0, 1));
    block_barrier();
  }
  if (thread == 0) wholes[stretch] = so_far;
}

KERNEL(kBlock)
add_carries(const u32 first_block, WINDOW(window), const u32 segments, const u32 stretch_length,
            POINTER(const u8, incoming), POINTER(const u8, wholes)) {
  LOCATE_WINDOW(window);
  LOCATE(incoming);
  LOCATE(wholes);
  const u32 stretch = block_index(first_block);
  if (stretch == 0) return;
  u32 below = stretch - 1;
  while (below != 0 && wholes[below] == kPasses) --below;
  if (wholes[below] != kGenerates) return;
  const u32 end = min((stretch + 1) * stretch_length, segments);
  for (u32 segment = stretch * stretch_length + thread_in_block(); segment < end; segment += kBlock) {
    if (incoming[segment] == kPasses) add_to_segment(window, segment, from_halves(0, 1));
  }
}

END_NAMESPACE
