#include "kernels/runtime/cuda_kernels.hpp"
#include "kernels/series/leaf.hpp"
#include "kernels/series/leaves.cl"

void pidigits::cuda::add_series_kernels(KernelTable& table) {
  for (const ValueWidths widths : kCompiledWidths) {
    with_widths(widths, [&]<int kWide, int kNarrow>() {
      table.add("sum_leaves", sum_leaves<kWide, kNarrow>, kWide, kNarrow);
    });
  }
}
