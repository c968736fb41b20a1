#include "bigint/backend/traits.hpp"

#include <bit>

#include "kernels/limbs/gpu.hpp"
#include "kernels/ntt/cpu/kernels.hpp"

namespace pidigits {
namespace {

BackendTraits cpu_traits(int threads) {
  constexpr u64 kProgramBytes = 9 << 20;
  constexpr u64 kThreadBytes = 64 << 10;  // of its stack, as far as that is touched
  return {
      .fixed_bytes = kProgramBytes + threads * (kThreadBytes + sizeof(cpu_ntt::Workspace)),
      // Enough for every thread, and no more: a short batch is still in the cache at its next level.
      .max_batch_limbs = std::bit_ceil(std::clamp<u64>(threads, 4, 256)) << 16,
      .combination_scratch = [](const Limbs& /*out*/) { return u64{0}; },
      .remainder_costs = {1e-4, 21e-9 / threads, 3e-9 / threads, 0.7e-9 / threads, 13e-9 / threads, 100e-6},
      .computes_in_host_memory = true};
}

BackendTraits gpu_traits(const DeviceInfo& card) {
  const double slowness = card.slowness();
  return {.fixed_bytes = 4 << 20,
          .max_batch_limbs = u64{1} << 25,
          .combination_scratch = carry_scratch,
          .remainder_costs = {600e-6, 27e-12 * slowness, 15e-12 * slowness, 0.3e-12 * slowness,
                              14e-12 * slowness, 200e-6},
          .computes_in_host_memory = false};
}

}  // namespace

BackendTraits BackendTraits::of(const DeviceInfo& device, int threads) {
  return device.device.kind == DeviceKind::cpu ? cpu_traits(threads) : gpu_traits(device);
}

}  // namespace pidigits
