// Exact products on the CPU's vector units, by the transform of kernels/ntt/cpu modulo three or four primes.
// n limbs take O(n log n) steps. Products that are too short to gain from that go to the vector
// units' schoolbook method if they come in batches, and otherwise to GMP.
#pragma once

#include "bigint/multiply/gmp_multiplier.hpp"
#include "kernels/ntt/cpu/kernels.hpp"

namespace pidigits {

class CpuNttMultiplier final : public Multiplier {
 public:
  // With a shorter operand than this, a single product is not faster than GMP's.
  static constexpr u64 kMinWinningLimbs = 160;

  CpuNttMultiplier(const cpu_ntt::Kernels& kernels, int threads)
      : kernels_(kernels), threads_(threads), gmp_(threads) {}

  std::string_view name() const override { return "ntt"; }
  std::optional<Estimate> estimate(Products products) const override;
  u64 spectrum_size(const Product& product) const override;
  Kernel load(Backend& backend) const override;

 private:
  enum class Way { gmp, schoolbook, transform };
  struct Choice {
    Way way = Way::gmp;
    std::optional<Estimate> estimate;
  };

  // The fastest that can take the products.
  Choice choose(Products products) const;

  const cpu_ntt::Kernels& kernels_;
  int threads_;
  GmpMultiplier gmp_;
};

}  // namespace pidigits
