// The last pass of a product. A thread ends the inverse transform of its points modulo all five primes, so it
// holds whole columns; and its warp holds runs of 32, which it carries into limbs.
#include "kernels/limbs/cuda.hpp"
#include "kernels/limbs/segment.cuh"
#include "kernels/ntt/column_tile.cuh"
#include "kernels/ntt/passes.hpp"

namespace pidigits::ntt {
namespace {

template <int kStages>
__global__ void __launch_bounds__(ColumnTile<kStages>::kThreads,
                                  ColumnTile<kStages>::blocks_at(kStages <= 6 ? 80 : 128))
    outer_inverse_kernel(Transform transform, Crt crt, Spectra spectra, Window window) {
  using Tile = ColumnTile<kStages>;
  __shared__ typename Tile::Exchange exchange;
  __shared__ typename Tile::FirstRoots roots;
  const Tile tile(transform.shape.length() >> kStages);
  u32 x[kPrimes][Tile::kPoints];
  UNROLL
  for (int prime = 0; prime < kPrimes; ++prime) {
    const u32* points = spectra.of_prime(prime) + tile.start();
    UNROLL
    for (int i = 0; i < Tile::kPoints; ++i) x[prime][i] = points[tile.packed(i)];
  }
  roots.fill(transform.roots->inverse);
  UNROLL
  for (int prime = 0; prime < kPrimes; ++prime) {
    if (prime != 0) Tile::release(exchange);
    tile.template inverse<true>(field(prime), x[prime], roots.of_prime[prime], 0, exchange);
  }
  const cuda::SegmentWriter<u32> writer(window, tile.matrix);
  UNROLL
  for (int i = 0; i < Tile::kPoints; ++i) {
    if (!writer.wants_group_of(tile.spread(i))) continue;
    u32 residues[kPrimes];
    UNROLL
    for (int prime = 0; prime < kPrimes; ++prime) residues[prime] = x[prime][i];
    writer.store(tile.spread(i), crt.column(residues));
  }
}

// For transforms that the rows have finished.
__global__ void crt_kernel(u64 length, Crt crt, Spectra spectra, Window window) {
  cuda::store_columns(window, [&](u64 item, u64 place) {
    u32 residues[kPrimes];
    UNROLL
    for (int prime = 0; prime < kPrimes; ++prime)
      residues[prime] = spectra.of_prime(prime)[item * length + place];
    return crt.column(residues);
  });
}

}  // namespace

void outer_inverse(const cuda::Stream& stream, const Transform& transform, const Crt& crt,
                   const Spectra& spectra, Window window) {
  const Shape& shape = transform.shape;
  if (shape.column_stages() == 0) {
    window.segment_limbs = kLongSegmentLimbs;
    cuda::launch(stream, "crt", crt_kernel, cuda::segment_grid(window), shape.length(), crt, spectra, window);
  } else {
    cuda::with_constant<kMinOuterStages, kMaxPassStages>(shape.outer_stages(), [&]<int kStages>() {
      cuda::launch(stream, "outer_inverse", outer_inverse_kernel<kStages>,
                   ColumnTile<kStages>::grid(spectra.pitch), transform, crt, spectra, window);
    });
  }
  cuda::settle_carries(stream, window);
}

}  // namespace pidigits::ntt
