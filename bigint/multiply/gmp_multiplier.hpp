// Products by GMP on several threads. A large batch is shared out by items; otherwise the operands are cut
// into a grid of blocks, which gains about the root of the threads.
#pragma once

#include "bigint/multiply/multiplier.hpp"

namespace pidigits {

class GmpMultiplier final : public Multiplier {
 public:
  explicit GmpMultiplier(int threads) : threads_(threads) {}

  std::string_view name() const override { return "gmp"; }
  std::optional<Estimate> estimate(Products products) const override;
  bool allocates() const override { return true; }
  Kernel load(Backend& backend) const override;

  // The seconds of one core for operands of so many limbs.
  static double seconds_for(u64 longer, u64 shorter);

 private:
  int threads_;
};

}  // namespace pidigits
