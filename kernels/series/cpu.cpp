#include "kernels/series/cpu.hpp"

#include "kernels/limbs/cpu.hpp"

namespace pidigits::cpu {

void sum_leaves(int threads, const Leaves& leaves) {
  for_each_item(threads, leaves.q.count, leaves.q.size * leaves.terms, [&](u64 leaf, int /*worker*/) {
    leaf_p(leaves, leaf, leaves.p.item(leaf), 1);
    leaf_q_and_t(leaves, leaf, leaves.q.item(leaf), leaves.t.item(leaf), 1);
  });
}

}  // namespace pidigits::cpu
