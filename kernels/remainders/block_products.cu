// The transform of ../ntt modulo one prime, for blocks that each have a modulus of their own: up to two
// passes over columns, and the rows between them.
#include <span>

#include "kernels/ntt/column_tile.cuh"
#include "kernels/ntt/passes.hpp"
#include "kernels/remainders/cuda.hpp"

namespace pidigits::cuda {
namespace {

using ntt::ColumnTile;
using ntt::Direction;

struct ColumnPass {
  int prime;
  int stages_before;
  u32 width;
  const ntt::Twist* twists;
  const ntt::RootTables* roots;
};

// A block of threads first works out its twiddles, as a heap whose node 1 is its matrix.
template <int kStages, Direction kDirection>
__global__ void __launch_bounds__(ColumnTile<kStages>::kThreads, ColumnTile<kStages>::blocks_at(40))
    twisted_columns_kernel(ColumnPass pass, u32* blocks) {
  using Tile = ColumnTile<kStages>;
  constexpr bool kForward = kDirection == Direction::forward;
  __shared__ typename Tile::Exchange exchange;
  __shared__ ntt::Twiddle heap[1 << kStages];
  const Tile tile(pass.width);
  const ntt::Field f = ntt::field(pass.prime);
  u32* points = blocks + tile.start();
  u32 x[Tile::kPoints];
  UNROLL
  for (int i = 0; i < Tile::kPoints; ++i) x[i] = points[kForward ? tile.spread(i) : tile.packed(i)];

  static_assert(Tile::kThreads >= 1 << kStages);
  if (const u32 node = threadIdx.x; node != 0 && node < 1 << kStages) {
    const int depth = 31 - __clz(node);
    const u32 index = ntt::root_of_node(node, depth, tile.matrix & ((1 << pass.stages_before) - 1), 0);
    heap[node] = pass.twists[tile.matrix >> pass.stages_before].root(*pass.roots, pass.prime, kDirection,
                                                                     pass.stages_before + depth, index);
  }
  __syncthreads();

  if constexpr (kForward) {
    tile.template forward<false>(f, x, heap, 1, exchange);
  } else {
    tile.template inverse<false>(f, x, heap, 1, exchange);
  }
  UNROLL
  for (int i = 0; i < Tile::kPoints; ++i) points[kForward ? tile.packed(i) : tile.spread(i)] = x[i];
}

}  // namespace

void multiply_blocks(const Stream& stream, const remainders::BlockProducts& products,
                     const ntt::RootTables* roots) {
  const ntt::Shape shape{remainders::kLeaf, products.stages};
  // Stages [first, last) of a slot.
  const auto run_columns = [&](Direction direction, int slot, int first, int last) {
    if (first == last) return;
    const ColumnPass pass{products.prime, first, static_cast<u32>(shape.length() >> last), products.twists,
                          roots};
    with_constant<1, ntt::kMaxPassStages>(last - first, [&]<int kStages>() {
      launch(stream, "twisted_columns",
             direction == Direction::forward ? twisted_columns_kernel<kStages, Direction::forward>
                                             : twisted_columns_kernel<kStages, Direction::inverse>,
             ColumnTile<kStages>::grid(products.blocks * shape.length()), pass, products.slots[slot]);
    });
  };
  const int columns = shape.column_stages();
  const int outer = columns <= ntt::kMaxPassStages ? 0 : columns / 2;

  for (int slot = 0; slot < products.operands; ++slot) {
    run_columns(Direction::forward, slot, 0, outer);
    run_columns(Direction::forward, slot, outer, columns);
  }
  ntt::RowWork work{products.blocks, products.step_count, {}, {}, {}, products.twists, products.prime};
  std::ranges::copy(products.steps, work.steps);
  for (int slot = 0; slot <= kMaxSteps; ++slot) work.slots[slot] = {products.slots[slot], 0, products.blocks};
  ntt::multiply_rows(stream, {shape, roots}, work);
  for (const Step& step : std::span(products.steps, products.step_count)) {
    if (step.result < 0) continue;
    run_columns(Direction::inverse, step.result, outer, columns);
    run_columns(Direction::inverse, step.result, 0, outer);
  }
}

}  // namespace pidigits::cuda
