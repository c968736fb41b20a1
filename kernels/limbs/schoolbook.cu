// Products with a short operand, on the tensor cores. A warp works out one segment of columns, and carries.
#include "kernels/limbs/cuda.hpp"
#include "kernels/limbs/schoolbook.hpp"
#include "kernels/limbs/segment.cuh"

namespace pidigits::schoolbook {
namespace {

constexpr unsigned kWarps = 4;  // in a block of threads

using TileSums = SumFragment[kBytePairs];

// sum += y x, by all lanes together. Turing has the instruction only in quarters.
__device__ void multiply_add(SumFragment& sum, const YFragment& y, const XFragment& x) {
  u32* s = sum.sums;
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k32.row.col.s32.u8.u8.s32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
      : "+r"(s[0]), "+r"(s[1]), "+r"(s[2]), "+r"(s[3])
      : "r"(y.words[0]), "r"(y.words[1]), "r"(y.words[2]), "r"(y.words[3]), "r"(x.words[0]), "r"(x.words[1]));
#else
  UNROLL
  for (int i = 0; i < 4; ++i) {
    asm("mma.sync.aligned.m8n8k16.row.col.s32.u8.u8.s32 {%0,%1}, {%2}, {%3}, {%0,%1};"
        : "+r"(s[i % 2 * 2]), "+r"(s[i % 2 * 2 + 1])
        : "r"(y.words[i]), "r"(x.words[i / 2]));
  }
#endif
}

// The steps for some of the loaded shifts, in the tiles from kFirstTile to kLastTile.
template <int kFirstTile, int kLastTile>
__device__ void add_steps(TileSums (&sums)[kTiles], const Operands& operands, int first, int end) {
  const int lane = threadIdx.x % kLanes;
#pragma unroll 2
  for (int shift = first; shift < end; shift += kStepLimbs) {
    XFragment x[kBytePairs];
    operands.x_fragments(shift, lane, x);
    UNROLL
    for (int tile = kFirstTile; tile <= kLastTile; ++tile) {
      const YFragment y = operands.y_fragment(tile, shift, lane);
      UNROLL
      for (int pair = 0; pair < kBytePairs; ++pair) multiply_add(sums[tile][pair], y, x[pair]);
    }
  }
}

// As y moves up, it meets the lower tile alone, then both, then the upper one alone.
__device__ void add_term(TileSums (&sums)[kTiles], Operands& operands, const Term& term, u64 item,
                         u64 place) {
  const Shifts lower = Shifts::of(term, place);
  const Shifts upper = Shifts::of(term, place + kTileLimbs);
  for (int first = lower.first; first < upper.end; first += Operands::kShifts) {
    const int end = std::min(first + Operands::kShifts, upper.end);
    __syncwarp();
    operands.load(term, item, place, {first, end}, threadIdx.x % kLanes);
    __syncwarp();
    const int both = std::clamp(upper.first, first, end);
    const int alone = std::clamp(lower.end, both, end);
    add_steps<0, 0>(sums, operands, 0, both - first);
    add_steps<0, 1>(sums, operands, both - first, alone - first);
    add_steps<1, 1>(sums, operands, alone - first, end - first);
  }
}

__global__ void __launch_bounds__(kWarps* kLanes, 6)
    schoolbook_kernel(const __grid_constant__ Product product, Window window) {
  __shared__ Operands operands[kWarps];
  const cuda::LongSegment segment(window);
  if (segment.item >= window.out.count) return;
  TileSums sums[kTiles] = {};
  NO_UNROLL
  for (const Term& term : product.terms) {
    if (term.x.size != 0) add_term(sums, operands[threadIdx.x / kLanes], term, segment.item, segment.first);
  }
  segment.store(window, [&](int group, u64 /*place*/) { return column_of(sums[group / 2], group % 2); });
}

}  // namespace
}  // namespace pidigits::schoolbook

namespace pidigits::cuda {

void multiply_by_schoolbook(const Stream& stream, Product product, u64* scratch) {
  using namespace schoolbook;
  for (auto& [x, y] : product.terms) {
    if (y.size < x.size) std::swap(x, y);
  }
  const Window window{product.out, static_cast<u64>(product.first), reinterpret_cast<u128*>(scratch),
                      kLongSegmentLimbs};
  const Grid grid{ceil_div(window.out.count * window.segments(), kWarps), kWarps * kLanes};
  launch(stream, "schoolbook", schoolbook_kernel, grid, product, window);
  settle_carries(stream, window);
}

}  // namespace pidigits::cuda
