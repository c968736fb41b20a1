#include "kernels/series/cpu.hpp"

#include "kernels/limbs/cpu.hpp"
#include "kernels/ntt/cpu/kernels.hpp"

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

bool suit_lanes(const Leaves& leaves) {
  return !cpu_ntt::usable_kernels().empty() && leaves.q.count > 1 && leaves.series.harmonic == 0 &&
         leaves.widths.wide <= cpu_ntt::kMaxWidthsInLanes.wide &&
         leaves.widths.narrow <= cpu_ntt::kMaxWidthsInLanes.narrow &&
         std::max(leaves.q.size, leaves.r.size) <= kSeriesLeafLimbs;
}

}  // namespace

void sum_leaves(int threads, const Leaves& leaves) {
  if (suit_lanes(leaves)) {
    const cpu_ntt::Kernels& kernels = *cpu_ntt::usable_kernels().front();
    const u64 lanes = kernels.lanes();
    return for_each_item(threads, ceil_div(leaves.q.count, lanes), leaves.q.size * leaves.terms,
                         [&](u64 vector, int /*worker*/) {
                           const cpu_ntt::NearestRounding rounding;
                           kernels.sum_leaves(leaves, vector * lanes);
                         });
  }
  with_widths(leaves.widths, [&]<int kWide, int kNarrow>() {
    for_each_item(threads, leaves.q.count, leaves.q.size * leaves.terms,
                  [&](u64 leaf, int /*worker*/) { sum_leaf<kWide, kNarrow>(leaves, leaf); });
  });
}

}  // namespace pidigits::cpu
