// Sums, shifts, and products with a short operand: a thread works out a column, and its warp carries.
#include "kernels/limbs/cuda.hpp"
#include "kernels/limbs/segment.cuh"

namespace pidigits::cuda {
namespace {

__global__ void combine_kernel(Combination sum, Window window) {
  store_columns(window, [&](u64 item, u64 place) { return Column::of(sum.column(item, place)); });
}

__global__ void schoolbook_kernel(Product product, Window window) {
  store_columns(window, [&](u64 item, u64 place) {
    Column column;
    UNROLL
    for (const Term& term : product.terms) {
      const u64* x = term.x.item(item);
      const u64* y = term.y.item(item);
      const u64 end = std::min(place + 1, term.y.size);
      for (u64 i = place < term.x.size ? 0 : place + 1 - term.x.size; i < end; ++i) {
        column.add(u128{x[place - i]} * y[i]);
      }
    }
    return column;
  });
}

}  // namespace

void combine(const Stream& stream, const Combination& sum, u64* scratch) {
  const Window window{sum.out, 0, reinterpret_cast<u128*>(scratch), kLongSegmentLimbs};
  launch(stream, combine_kernel, segment_grid(window), sum, window);
  if (!sum.only_moves()) settle_carries(stream, window);
}

void schoolbook(const Stream& stream, const Product& product, u64* scratch) {
  const Window window{product.out, static_cast<u64>(product.first), reinterpret_cast<u128*>(scratch),
                      kLongSegmentLimbs};
  launch(stream, schoolbook_kernel, segment_grid(window), product, window);
  settle_carries(stream, window);
}

}  // namespace pidigits::cuda
