// The first pass of a long operand: a thread reads its limbs once, and transforms them modulo each prime.
#include "kernels/ntt/column_tile.cuh"
#include "kernels/ntt/passes.hpp"

namespace pidigits::ntt {
namespace {

template <int kStages>
__global__ void __launch_bounds__(ColumnTile<kStages>::kThreads,
                                  ColumnTile<kStages>::blocks_at(kStages <= 6 ? 64 : 80))
    outer_forward_kernel(Transform transform, Limbs operand, Spectra out) {
  using Tile = ColumnTile<kStages>;
  __shared__ typename Tile::Exchange exchange;
  __shared__ typename Tile::FirstRoots roots;
  const Tile tile(transform.shape.length() >> kStages);
  u64 limbs[Tile::kPoints];
  UNROLL
  for (int i = 0; i < Tile::kPoints; ++i) limbs[i] = operand.limb(tile.matrix, tile.spread(i));
  roots.fill(transform.roots->forward);
  NO_UNROLL
  for (int prime = 0; prime < kPrimes; ++prime) {
    const Field f = field(prime);
    u32 x[Tile::kPoints];
    UNROLL
    for (int i = 0; i < Tile::kPoints; ++i) x[i] = f.from_limb(limbs[i]);
    tile.template forward<true>(f, x, roots.of_prime[prime], 0, exchange);
    u32* points = out.of_prime(prime) + tile.start();
    UNROLL
    for (int i = 0; i < Tile::kPoints; ++i) points[tile.packed(i)] = x[i];
    Tile::release(exchange);
  }
}

}  // namespace

void outer_forward(const cuda::Stream& stream, const Transform& transform, const Limbs& x,
                   const Spectra& out) {
  cuda::with_constant<kMinOuterStages, kMaxPassStages>(transform.shape.outer_stages(), [&]<int kStages>() {
    cuda::launch(stream, "outer_forward", outer_forward_kernel<kStages>, ColumnTile<kStages>::grid(out.pitch),
                 transform, x, out);
  });
}

}  // namespace pidigits::ntt
