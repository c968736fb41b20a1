#include "kernels/series/cpu.hpp"

#include "kernels/limbs/cpu.hpp"

namespace pidigits::cpu {
namespace {

// Flattened, so that the widths are constants in all that it calls.
template <int kWide, int kNarrow>
[[gnu::flatten]] void sum_leaf(const Leaves& leaves, u64 leaf) {
  const auto& [series, widths, first_term, terms, r, q, t, dq, dt] = leaves;
  const u64 first = first_term + leaf * terms;
  if (leaf < r.count)
    leaf_r(&series, kNarrow, first, first + terms, r.item(leaf), static_cast<int>(r.size), 1);
  leaf_q_and_t(&series, {kWide, kNarrow}, first, first + terms,
               {q.item(leaf), t.item(leaf), dq.item(leaf), dt.item(leaf), static_cast<int>(q.size), 1});
}

}  // namespace

void sum_leaves(int threads, const Leaves& leaves) {
  with_widths(leaves.widths, [&]<int kWide, int kNarrow>() {
    for_each_item(threads, leaves.q.count, leaves.q.size * leaves.terms,
                  [&](u64 leaf, int /*worker*/) { sum_leaf<kWide, kNarrow>(leaves, leaf); });
  });
}

}  // namespace pidigits::cpu
