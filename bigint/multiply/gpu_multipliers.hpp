// The two multipliers of a GPU: the exact transform, and under CUDA also cuFFT. Both multiply limb by limb
// where an operand is short. Their estimates need no GPU.
#pragma once

#include "bigint/multiply/multiplier.hpp"
#include "platform/gpu_queue.hpp"

namespace pidigits {

std::shared_ptr<const Multiplier> make_gpu_ntt_multiplier(const DeviceInfo& card);
std::shared_ptr<const Multiplier> make_cufft_multiplier(const DeviceInfo& card);

// Multiplies by transforms. `carries` has carries_scratch(products) limbs, and `spectra` has the size that
// the transform's plan states.
using TransformKernel =
    std::function<void(Products products, u64* carries, const Limbs& spectra, const Spectrum& kept)>;

TransformKernel load_gpu_ntt(gpu::Queue& queue);
TransformKernel load_cufft(gpu::Queue& queue);
u64 cufft_work_bytes(int card, u64 points);

}  // namespace pidigits
