#include "bigint/multiply/ntt_plan.hpp"

namespace pidigits {

NttPlan::NttPlan(std::span<const Product> products)
    : schedule(products),
      shape(ntt::Shape::holding(cyclic_length(products))),
      possible(shape.length() <= ntt::kMostLength && column_terms(products) <= ntt::kMostColumnTerms) {}

u64 NttPlan::slot_size(std::size_t slot) const {
  return ntt::kPrimes * shape.batch_points(schedule.slots[slot]) * sizeof(u32) / sizeof(u64);
}

u64 NttPlan::spectra_size() const {
  u64 size = 0;
  for (std::size_t slot = 0; slot < schedule.slots.size(); ++slot) size += slot_size(slot);
  return size;
}

std::optional<u64> ntt_spectra_size(std::span<const Product> products) {
  const NttPlan plan(products);
  return plan.possible ? std::optional(plan.spectra_size()) : std::nullopt;
}

}  // namespace pidigits
