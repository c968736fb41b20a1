// Reductions: integrals, Wallis's product and Monte Carlo. On CUDA they are a library call; reduction.cl
// shows what such a call does.
#include <curand_kernel.h>

#include <array>

#include "kernels/baselines/device_reduce.cuh"
#include "kernels/baselines/kernels.hpp"
#include "kernels/baselines/timed.cuh"

namespace pidigits::baselines {
namespace {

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
Reduced reduce_items(const cuda::Stream& stream, u64 size, u64 seed) {
  DeviceReduction<Item<R>, Combine<R>> reduction(stream, item_count(R, size), {size, seed});
  Reduced reduced;
  reduced.seconds.kernel = timed(stream, [&] { reduction.enqueue(); });
  reduced.seconds.download = timed(stream, [&] { reduced.value = reduction.result(); });
  return reduced;
}

}  // namespace

Reduced cuda_reduce(int card, Reduction reduction, u64 size, u64 seed) {
  const cuda::Stream stream(card);
  constexpr std::array kReducers = {reduce_items<kSine>, reduce_items<kArctan>, reduce_items<kWallis>,
                                    reduce_items<kMonteCarlo>};
  return kReducers[reduction](stream, size, seed);
}

}  // namespace pidigits::baselines
