// How the exact multiplier lays out a group of products.
#pragma once

#include "bigint/multiply/schedule.hpp"
#include "kernels/ntt/shape.hpp"

namespace pidigits {

struct NttPlan {
  explicit NttPlan(std::span<const Product> products);

  // The limbs that one slot's spectra take, and that all of them do.
  u64 slot_size(std::size_t slot) const;
  u64 spectra_size() const;

  Schedule schedule;
  ntt::Shape shape{};
  bool possible = true;  // whether the roots of unity and the primes suffice
};

}  // namespace pidigits
