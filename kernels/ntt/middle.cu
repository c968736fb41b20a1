// The stages between the outer pass and the rows. They run at the speed of memory.
#include "kernels/ntt/column_tile.cuh"
#include "kernels/ntt/passes.hpp"

namespace pidigits::ntt {
namespace {

template <int kStages, Direction kDirection>
__global__ void __launch_bounds__(ColumnTile<kStages>::kThreads, ColumnTile<kStages>::blocks_at(40))
    middle_kernel(Transform transform, Spectra spectra) {
  using Tile = ColumnTile<kStages>;
  __shared__ typename Tile::Exchange exchange;
  const Tile tile(transform.shape.row_length());
  const int outer_stages = transform.shape.column_stages() - kStages;
  const u32 node = tile.matrix & ((1 << outer_stages) - 1);
  const int prime = (tile.matrix >> outer_stages) / static_cast<u32>(spectra.count);
  u32* points = spectra.points + tile.start();
  constexpr bool kForward = kDirection == Direction::forward;
  u32 x[Tile::kPoints];
  UNROLL
  for (int i = 0; i < Tile::kPoints; ++i) x[i] = points[kForward ? tile.spread(i) : tile.packed(i)];
  if constexpr (kForward) {
    tile.template forward<false>(field(prime), x, transform.roots->forward[prime].low, node, exchange);
  } else {
    tile.template inverse<false>(field(prime), x, transform.roots->inverse[prime].low, node, exchange);
  }
  UNROLL
  for (int i = 0; i < Tile::kPoints; ++i) points[kForward ? tile.packed(i) : tile.spread(i)] = x[i];
}

}  // namespace

void middle_pass(const cuda::Stream& stream, const Transform& transform, Direction direction,
                 const Spectra& spectra) {
  if (transform.shape.middle_stages() == 0) return;
  cuda::with_constant<kLeastMiddleStages, kMostPassStages>(
      transform.shape.middle_stages(), [&]<int kStages>() {
        cuda::launch(stream,
                     direction == Direction::forward ? middle_kernel<kStages, Direction::forward>
                                                     : middle_kernel<kStages, Direction::inverse>,
                     ColumnTile<kStages>::grid(kPrimes * spectra.pitch), transform, spectra);
      });
}

}  // namespace pidigits::ntt
