// Reductions: integrals, Wallis's product and Monte Carlo. On CUDA they are a call to CUB, over items that a
// functor makes from their index, so that they never touch memory. reduction.cl shows what such a call does.
#include <curand_kernel.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <array>
#include <cub/device/device_reduce.cuh>
#include <numeric>

#include "kernels/baselines/array.cl"
#include "kernels/baselines/heat.cl"
#include "kernels/baselines/kernels.hpp"
#include "kernels/runtime/cuda_kernels.hpp"
#include "platform/cuda/run_kernel.hpp"

namespace pidigits::baselines {
namespace {

// CUB counts items in an `int` in older toolkits, and a display's watchdog kills a launch after a few
// seconds. So many take a small card a fraction of a second, and still outweigh a launch on a large one.
constexpr u64 kItemsPerCubCall = u64{1} << 28;

// The same draw as philox(seed, i). Skipping ahead costs this generator nothing.
__device__ Draw curand_draw(u64 seed, u64 i) {
  curandStatePhilox4_32_10_t generator;
  curand_init(seed, 0, 4 * i, &generator);
  const uint4 words = curand4(&generator);
  return {words.x, words.y, words.z, words.w};
}

template <Reduction R>
struct Item {
  u64 size;
  u64 seed;

  HOST_DEVICE double operator()(u64 i) const {
#ifdef __CUDA_ARCH__
    if (R == kMonteCarlo) return hits(curand_draw(seed, i), i, size);
#endif
    return item(R, i, size, seed);
  }
};

template <Reduction R>
struct Combine {
  HOST_DEVICE double operator()(double a, double b) const { return combine(R, a, b); }
};

template <Reduction R>
Reduced reduce_items(gpu::Queue& queue, u64 size, u64 seed) {
  const u64 count = item_count(R, size);
  std::vector<double> parts(ceil_div(count, kItemsPerCubCall));
  const auto results = gpu::allocate<double>(queue, parts.size());
  std::size_t scratch_bytes = 0;
  const auto reduce_part = [&](u64 part, void* scratch) {
    const u64 first = part * kItemsPerCubCall;
    const auto length = static_cast<int>(std::min(count - first, kItemsPerCubCall));
    const auto items =
        thrust::make_transform_iterator(thrust::counting_iterator<u64>(first), Item<R>{size, seed});
    cuda::run_kernel(cuda::stream_of(queue), "reduce", [&](cudaStream_t handle) {
      cuda::check(cub::DeviceReduce::Reduce(scratch, scratch_bytes, items, results.get() + part, length,
                                            Combine<R>{}, 0.0, handle),
                  "reducing");
    });
  };
  reduce_part(0,
              nullptr);  // without scratch memory, CUB only says how much it needs; no later part is longer
  const auto scratch = gpu::allocate<char>(queue, scratch_bytes);

  Seconds seconds;
  seconds.kernel = queue.timed([&] {
    for (u64 part = 0; part < parts.size(); ++part) reduce_part(part, scratch.get());
  });
  seconds.download = queue.timed([&] { parts = gpu::download(queue, results.get(), parts.size()); });
  return {std::accumulate(parts.begin(), parts.end(), 0.0, Combine<R>{}), seconds};
}

}  // namespace

Reduced cuda_reduce(gpu::Queue& queue, Reduction reduction, u64 size, u64 seed) {
  constexpr std::array kReducers = {reduce_items<kSine>, reduce_items<kArctan>, reduce_items<kWallis>,
                                    reduce_items<kMonteCarlo>};
  return kReducers[reduction](queue, size, seed);
}

}  // namespace pidigits::baselines

void pidigits::cuda::add_baseline_kernels(KernelTable& table) {
  table.add("add_to_each", baselines::add_to_each);
  table.add("heat_step", baselines::heat_step);
  table.add("largest_change", baselines::largest_change);
}
