#include "kernels/series/cpu.hpp"

#include "kernels/limbs/cpu.hpp"

namespace pidigits::cpu {

void sum_leaves(int threads, const Leaves& leaves) {
  with_widths(leaves.widths, [&]<int kWide, int kNarrow>() {
    for_each_item(threads, leaves.q.count, leaves.q.size * leaves.terms, [&](u64 leaf, int /*worker*/) {
      if (leaf < leaves.r.count) leaf_r<kNarrow>(leaves, leaf, leaves.r.item(leaf), 1);
      leaf_q_and_t<kWide, kNarrow>(
          leaves, leaf,
          {leaves.q.item(leaf), leaves.t.item(leaf), leaves.dq.item(leaf), leaves.dt.item(leaf), 1});
    });
  });
}

}  // namespace pidigits::cpu
