#include "bigint/multiply/ntt_plan.hpp"

namespace pidigits {

// A cyclic transform adds column i + length to column i. That is harmless where it lands below the window.
NttPlan::NttPlan(std::span<const Product> products) : schedule(products) {
  u64 points = 1;
  for (const Product& product : products) {
    const u64 first = product.first;
    points = std::max(points, first + product.out.size);
    for (const Term& term : product.terms) {
      if (term.size() <= first) continue;
      points = std::max(points, term.size() - 1 - first);
    }
    possible &= product.terms[0].shorter() + product.terms[1].shorter() <= ntt::kMostColumnTerms;
  }
  for (const Limbs& operand : schedule.operands) points = std::max(points, operand.size);
  possible &= points <= ntt::kMostLength;
  shape = ntt::Shape::holding(points);
}

u64 NttPlan::slot_size(std::size_t slot) const {
  return ntt::kPrimes * shape.batch_points(schedule.slots[slot]) * sizeof(u32) / sizeof(u64);
}

u64 NttPlan::spectra_size() const {
  u64 size = 0;
  for (std::size_t slot = 0; slot < schedule.slots.size(); ++slot) size += slot_size(slot);
  return size;
}

}  // namespace pidigits
