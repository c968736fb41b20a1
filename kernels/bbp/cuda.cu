#include "kernels/bbp/float_adder.hpp"
#include "kernels/bbp/head.cl"
#include "kernels/bbp/head.hpp"
#include "kernels/runtime/cuda_kernels.hpp"
#include "platform/cuda/runtime.hpp"

namespace pidigits::bbp {
namespace {

// As `bbp`, for the few cards with fast doubles.
template <int kLimbs>
KERNEL(kBlock)
bbp_in_doubles(u32 first_block, HeadPlan plan, u64* sums) {
  SHARED u64 handed[kLimbs * kBlock / 2];
  const Slice slice = own_slice(plan, block_index(first_block));
  FloatAdder<kLimbs> adder;
  for (u64 k = slice.first; k < slice.end; k += slice.gap) adder.add(slice.skipped, k);
  Fraction<kLimbs> sum = adder.sum();
  store_block_sum(sum.limb, kLimbs, handed, sums + block_index(first_block) * kWideLimbs);
}

template <int kLimbs>
void add_kernels(cuda::KernelTable& table) {
  table.add("bbp", bbp_in_doubles<kLimbs>, kLimbs, static_cast<int>(Arithmetic::doubles));
  table.add("bbp", bbp<kLimbs, 32>, kLimbs, 32);
  table.add("bbp", bbp<kLimbs, 64>, kLimbs, 64);
}

}  // namespace

bool cuda_has_fast_doubles(int card) {
  return cuda::attribute(card, cudaDevAttrSingleToDoublePrecisionPerfRatio) <= 4;
}

}  // namespace pidigits::bbp

void pidigits::cuda::add_bbp_kernels(KernelTable& table) {
  bbp::add_kernels<bbp::kNarrowLimbs>(table);
  bbp::add_kernels<bbp::kWideLimbs>(table);
}
