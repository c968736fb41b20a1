// A warp's columns of a product, on NVIDIA's tensor cores. byte_matrices.h has the method.
#pragma once

#include "kernels/limbs/byte_matrices.h"
#include "kernels/runtime/nvidia.h"

#if HAS_WARPS

NAMESPACE(pidigits::schoolbook)

// sum += y x, by all lanes together. Turing has the instruction only in quarters.
DEVICE void add_matrix_product(SumFragment* sum, YFragment y, XFragment x) {
  u32* s = sum->sums;
#if NVIDIA_CAPABILITY >= 80
  __asm__ volatile(
      "mma.sync.aligned.m16n8k32.row.col.s32.u8.u8.s32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
      : "+r"(s[0]), "+r"(s[1]), "+r"(s[2]), "+r"(s[3])
      : "r"(y.words[0]), "r"(y.words[1]), "r"(y.words[2]), "r"(y.words[3]), "r"(x.words[0]), "r"(x.words[1]));
#else
  UNROLL
  for (int i = 0; i < 4; ++i) {
    __asm__ volatile("mma.sync.aligned.m8n8k16.row.col.s32.u8.u8.s32 {%0,%1}, {%2}, {%3}, {%0,%1};"
                     : "+r"(s[i % 2 * 2]), "+r"(s[i % 2 * 2 + 1])
                     : "r"(y.words[i]), "r"(x.words[i / 2]));
  }
#endif
}

// By all lanes together, each with its y_words.
DEVICE YFragment load_y_fragment(LOCAL const u32* words) {
  YFragment y;
  __asm__ volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
                   : "=r"(y.words[0]), "=r"(y.words[1]), "=r"(y.words[2]), "=r"(y.words[3])
                   : "r"(SHARED_ADDRESS(words)));
  return y;
}

// The steps for some of the loaded shifts, in some of the tiles. `sums` has kBytePairs for each tile.
DEVICE void add_steps(SumFragment* sums, int first_tile, int last_tile, LOCAL const Operands* operands,
                      int first, int end) {
  UNROLL_TWICE
  for (int shift = first; shift < end; shift += kStepLimbs) {
    XFragment x[kBytePairs];
    x_fragments(operands, shift, own_lane(), x);
    UNROLL
    for (int tile = first_tile; tile <= last_tile; ++tile) {
      const YFragment y = load_y_fragment(y_words(operands, tile, shift, own_lane()));
      UNROLL
      for (int pair = 0; pair < kBytePairs; ++pair)
        add_matrix_product(&sums[tile * kBytePairs + pair], y, x[pair]);
    }
  }
}

// Adds x y to the segment from `place` on. As y moves up, it meets the lower tile alone, then both, then the
// upper one alone.
DEVICE void add_byte_products(SumFragment* sums, LOCAL Operands* operands, Reach reach) {
  const Shifts lower = shifts_of(reach, 0), upper = shifts_of(reach, 1);
  COMPUTE_ONCE(reach.x);
  COMPUTE_ONCE(reach.y);
  for (int first = lower.first; first < upper.end; first += kLoadedShifts) {
    const Shifts loaded = {first, min(first + kLoadedShifts, upper.end)};
    warp_barrier();
    load_operands(operands, reach, loaded, own_lane());
    warp_barrier();
    const int both = clamp(upper.first, first, loaded.end);
    const int alone = clamp(lower.end, both, loaded.end);
    add_steps(sums, 0, 0, operands, 0, both - first);
    add_steps(sums, 0, 1, operands, both - first, alone - first);
    add_steps(sums, 1, 1, operands, alone - first, loaded.end - first);
  }
}

END_NAMESPACE

#endif
