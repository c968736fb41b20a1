#include "kernels/remainders/scalar.hpp"

#include <memory>
#include <span>
#include <utility>

namespace pidigits::remainders {
namespace {

using ntt::Direction;

// Filled at the first call. Never destroyed, since static objects may still multiply while the process exits.
const ntt::RootTables& root_tables(int threads) {
  static const ntt::RootTables& tables = *[&] {
    auto filled = std::make_unique<ntt::RootTables>();
    parallel_for(threads, ntt::kLowRoots, [&](u64 entry, int /*worker*/) {
      for (int prime = 0; prime < ntt::kPrimes; ++prime) {
        fill_root_entry(filled.get(), ntt::kForward, prime, entry);
        fill_root_entry(filled.get(), ntt::kInverse, prime, entry);
      }
    });
    return filled.release();
  }();
  return tables;
}

struct ScalarTransform {
  int threads;
  const BlockProducts& products;
  Field f = ntt::field(products.prime);
  const ntt::RootTables& roots = root_tables(threads);
  u64 leaves = products.blocks << products.stages;

  // Nodes are counted through all blocks.
  ntt::Twiddle root(Direction direction, int stage, u64 node) const {
    return twisted_root(&roots, direction, products.prime, node % (u64{1} << stage),
                        products.twists + (node >> stage), stage);
  }

  template <Direction kDirection>
  void run_stage(u32* points, int stage) const {
    const int later_stages = products.stages - 1 - stage;
    const u64 half = u64{kLeaf} << later_stages;
    cpu::for_each_item(threads, leaves / 2, kLeaf, [&](u64 run, int /*worker*/) {
      const u64 node = run >> later_stages;
      const ntt::Twiddle w = root(kDirection, stage, node);
      u32* x = points + node * half + run * kLeaf;
      for (int i = 0; i < kLeaf; ++i) {
        kDirection == ntt::kForward ? split(f, x + i, x + half + i, w, false)
                                    : join(f, x + i, x + half + i, w, false);
      }
    });
  }

  void run_steps(u64 leaf) const {
    const ntt::Twiddle w = root(ntt::kForward, products.stages - 1, leaf / 2);
    std::array<u32, kLeaf> x{}, sum{};
    std::array<u32, WRAPPED(kLeaf)> held{};
    for (const Step& step : std::span(products.steps, products.step_count)) {
      std::copy_n(products.slots[step.operand] + leaf * kLeaf, kLeaf, x.begin());
      if (step.hold) wrap_leaf(f, kLeaf, x.data(), leaf % 2 == 0 ? w : negated(f, w), held.data());
      if (!step.multiply) continue;
      multiply_leaf(f, kLeaf, held.data(), x.data());
      for (int i = 0; i < kLeaf; ++i) sum[i] = reduce(f, sum[i] + x[i]);
      if (step.result >= 0)
        std::ranges::copy(std::exchange(sum, {}), products.slots[step.result] + leaf * kLeaf);
    }
  }
};

}  // namespace

void scalar_multiply_blocks(int threads, const BlockProducts& products) {
  const ScalarTransform transform{threads, products};
  for (u32* operand : std::span(products.slots, products.operands)) {
    for (int stage = 0; stage < products.stages; ++stage) transform.run_stage<ntt::kForward>(operand, stage);
  }
  cpu::for_each_item(threads, transform.leaves, kLeaf * kLeaf,
                     [&](u64 leaf, int /*worker*/) { transform.run_steps(leaf); });
  for (const Step& step : std::span(products.steps, products.step_count)) {
    for (int stage = products.stages; step.result >= 0 && stage-- > 0;)
      transform.run_stage<ntt::kInverse>(products.slots[step.result], stage);
  }
}

}  // namespace pidigits::remainders
