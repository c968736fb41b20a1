// The head of Bellard's series on a CUDA card. It reads no memory: the arithmetic units alone set its pace.
#include <cub/block/block_reduce.cuh>
#include <mutex>

#include "kernels/bbp/float_adder.hpp"
#include "kernels/bbp/head.hpp"
#include "kernels/bbp/montgomery_adder.hpp"
#include "platform/cuda/launch.cuh"

namespace pidigits::bbp {
namespace {

constexpr u64 kBlocksPerMultiprocessor = 12;

// Part of the program's image, so that a check needs no allocation on a card that a job has filled.
__device__ Sum block_sums[kMaxWindows];
std::mutex block_sums_in_use;

// A block sums one slice of one window. Neighbouring threads take neighbouring terms, whose exponents are
// nearly always equally long, so a warp stays in step.
template <class Adder>
__global__ void __launch_bounds__(cuda::kBlock) sum_slices(Windows windows, Terms terms, unsigned slices) {
  const u64 skipped = windows.skipped(blockIdx.x / slices);
  const Terms head = terms.below(head_terms(skipped));
  const unsigned first = blockIdx.x % slices * cuda::kBlock + threadIdx.x;
  Adder adder;
  for (u64 k = head.begin + first; k < head.end; k += slices * cuda::kBlock) adder.add(skipped, k);

  using Reduction = cub::BlockReduce<decltype(adder.sum()), cuda::kBlock>;
  __shared__ typename Reduction::TempStorage storage;
  const auto total = Reduction(storage).Sum(adder.sum());
  if (threadIdx.x == 0) block_sums[blockIdx.x] = total.template widened<kWideLimbs>();
}

template <int Limbs>
auto kernel_for(Arithmetic arithmetic) {
  if (arithmetic == Arithmetic::doubles) return sum_slices<FloatAdder<Limbs>>;
  if (arithmetic == Arithmetic::words32) return sum_slices<MontgomeryAdder<Limbs, u32>>;
  return sum_slices<MontgomeryAdder<Limbs, u64>>;
}

}  // namespace

bool cuda_has_fast_doubles(int card) {
  return cuda::attribute(card, cudaDevAttrSingleToDoublePrecisionPerfRatio) <= 4;
}

std::vector<Sum> cuda_slices(int card, Arithmetic arithmetic, const Windows& windows, Terms terms) {
  const u64 blocks =
      std::min(kMaxWindows, kBlocksPerMultiprocessor * cuda::attribute(card, cudaDevAttrMultiProcessorCount));
  const u64 slices = slices_per_window(blocks, windows, terms, cuda::kBlock);
  const auto kernel = windows.limbs == kNarrowLimbs ? kernel_for<kNarrowLimbs>(arithmetic)
                                                    : kernel_for<kWideLimbs>(arithmetic);
  std::vector<Sum> sums(windows.count * slices);

  const cuda::Stream stream(card);
  const std::scoped_lock lock(block_sums_in_use);
  void* on_device = nullptr;
  cuda::check(cudaGetSymbolAddress(&on_device, block_sums), "loading BBP's kernels");
  cuda::launch(stream, "bbp", kernel, {sums.size()}, windows, terms, static_cast<unsigned>(slices));
  stream.download(sums.data(), on_device, sums.size() * sizeof(Sum));
  return sums;
}

}  // namespace pidigits::bbp
