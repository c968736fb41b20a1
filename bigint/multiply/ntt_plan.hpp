// How a GPU's exact multiplier lays out a group of products.
#pragma once

#include <optional>

#include "bigint/multiply/schedule.hpp"
#include "kernels/ntt/shape.hpp"

namespace pidigits {

struct NttPlan {
  explicit NttPlan(std::span<const Product> products);

  // The limbs that one slot's spectra take, and that all of them do.
  u64 slot_size(std::size_t slot) const;
  u64 spectra_size() const;

  Schedule schedule;
  ntt::Shape shape;
  bool possible;  // whether the roots of unity and the primes suffice
};

// In limbs, or none for products that no transform holds.
std::optional<u64> ntt_spectra_size(std::span<const Product> products);

}  // namespace pidigits
