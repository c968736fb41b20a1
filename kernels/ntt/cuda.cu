#include "kernels/ntt/crt.cl"
#include "kernels/ntt/middle.cl"
#include "kernels/ntt/outer_forward.cl"
#include "kernels/ntt/outer_inverse.cl"
#include "kernels/ntt/root_tables.cl"
#include "kernels/ntt/rows.cl"
#include "kernels/ntt/shape.hpp"
#include "kernels/runtime/cuda_kernels.hpp"

void pidigits::cuda::add_ntt_kernels(KernelTable& table) {
  using namespace ntt;
  table.add("fill_roots", fill_roots);
  table.add("crt", crt);
  for_each_constant<kMinOuterStages, kMaxPassStages>([&]<int kStages>() {
    table.add("outer_forward", outer_forward<kStages, false>, kStages, false);
    table.add("outer_forward", outer_forward<kStages, true>, kStages, true);
    table.add("outer_inverse", outer_inverse<kStages>, kStages);
  });
  for_each_constant<kMinLeaf, kMaxLeaf>([&]<int kLeaf>() {
    table.add("rows", rows<kLeaf, kSpectra>, kLeaf, kSpectra);
    table.add("rows", rows<kLeaf, kLimbs>, kLeaf, kLimbs);
    for_each_constant<kRowStages - kMaxSkippedStages, kRowStages>([&]<int kStagesLeft>() {
      constexpr int kWidth = kLeaf << kStagesLeft;
      table.add("middle", middle<kForward, kWidth>, kForward, kWidth);
      table.add("middle", middle<kInverse, kWidth>, kInverse, kWidth);
    });
  });
  table.add("rows", rows<kMaxLeaf, kTwistedSpectra>, kMaxLeaf, kTwistedSpectra);
}
