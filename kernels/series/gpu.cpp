#include "kernels/series/gpu.hpp"

#include "kernels/runtime/launch.hpp"

namespace pidigits::gpu {

void sum_leaves(Queue& queue, const Leaves& leaves) {
  const u64 thread_bytes =
      sizeof(u64) * std::max(leaves.r.size, (leaves.series.harmonic != 0 ? 4 : 2) * leaves.q.size);
  const u32 block_size = queue.has_warps() || 33 * thread_bytes <= 30 << 10 ? 32 : 16;
  const Grid grid{ceil_div(leaves.q.count, block_size), block_size,
                  static_cast<double>(thread_bytes * leaves.terms * leaves.widths.wide)};
  with_widths(leaves.widths, [&]<int kWide, int kNarrow>() {
    launch(queue, {"sum_leaves", "kernels/series/leaves.cl", {{{"kWide", kWide}, {"kNarrow", kNarrow}}}},
           grid, table(leaves.series), leaves.first, leaves.terms, leaves.r, leaves.q, leaves.t, leaves.dq,
           leaves.dt, shared_array((block_size + 1) * thread_bytes));
  });
}

}  // namespace pidigits::gpu
