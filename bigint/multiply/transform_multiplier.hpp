// The seam between the CUDA back end and its multipliers.
#pragma once

#include <memory>
#include <span>

#include "kernels/limbs/limbs.hpp"

namespace pidigits {

class TransformMultiplier {
 public:
  virtual ~TransformMultiplier() = default;

  // `carries` serves any one of the products, and `spectra` has the size that the multiplier's plan states.
  virtual void multiply(std::span<const Product> products, u64* carries, const Limbs& spectra) = 0;
};

std::unique_ptr<TransformMultiplier> make_ntt_multiplier();
// Throws ResourceError where cuFFT is not installed.
std::unique_ptr<TransformMultiplier> make_fft_multiplier();

}  // namespace pidigits
