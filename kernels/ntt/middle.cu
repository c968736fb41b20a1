// The stages between the outer pass and the rows. They run at the speed of memory.
#include "kernels/ntt/column_tile.cuh"
#include "kernels/ntt/passes.hpp"

namespace pidigits::ntt {
namespace {

using MiddleTile = ColumnTile<kMaxPassStages>;

// While its points arrive, a block of threads gathers its twiddles as a heap whose node 1 is its matrix.
template <Direction kDirection>
__global__ void __launch_bounds__(MiddleTile::kThreads, MiddleTile::blocks_at(40))
    middle_kernel(Transform transform, Spectra spectra) {
  constexpr bool kForward = kDirection == Direction::forward;
  constexpr u32 kNodes = 1 << kMaxPassStages;
  __shared__ MiddleTile::Exchange exchange;
  __shared__ __align__(16) Twiddle heap[kNodes];
  const MiddleTile tile(transform.shape.row_length() >> transform.shape.early_stages);
  const int outer_stages = transform.shape.pass_stages() - kMaxPassStages;
  const u32 block = tile.matrix & ((1 << outer_stages) - 1);
  const int prime = (tile.matrix >> outer_stages) / static_cast<u32>(spectra.count);
  u32* points = spectra.points + tile.start();
  u32 x[MiddleTile::kPoints];
  UNROLL
  for (int i = 0; i < MiddleTile::kPoints; ++i) x[i] = points[kForward ? tile.spread(i) : tile.packed(i)];

  const Roots& roots = (kForward ? transform.roots->forward : transform.roots->inverse)[prime];
  if (const u32 node = threadIdx.x; node != 0 && node < kNodes)
    heap[node] = roots.low[root_of_node(node, 31 - __clz(node), block, 0)];
  __syncthreads();

  if constexpr (kForward) {
    tile.forward<false>(field(prime), x, heap, 1, exchange);
  } else {
    tile.inverse<false>(field(prime), x, heap, 1, exchange);
  }
  UNROLL
  for (int i = 0; i < MiddleTile::kPoints; ++i) points[kForward ? tile.packed(i) : tile.spread(i)] = x[i];
}

}  // namespace

void middle_pass(const cuda::Stream& stream, const Transform& transform, Direction direction,
                 const Spectra& spectra) {
  if (transform.shape.middle_stages() == 0) return;
  cuda::launch(
      stream, "middle",
      direction == Direction::forward ? middle_kernel<Direction::forward> : middle_kernel<Direction::inverse>,
      MiddleTile::grid(kPrimes * spectra.pitch), transform, spectra);
}

}  // namespace pidigits::ntt
