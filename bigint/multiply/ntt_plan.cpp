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

// Picoseconds for a point, fitted to the kernels' profile.
double NttPlan::seconds() const {
  const bool rows_alone = shape.column_stages() == 0;
  const double in_rows =
      (rows_alone ? 9.5 + 0.77 * shape.stages : 13.3) * (1 + 0.055 * (ntt::kMostLeaf - shape.leaf));
  const double middle = shape.middle_stages() == 0 ? 0 : 14.5;
  const double many_stages = std::max(shape.outer_stages() - 6, 0);
  const double forward = in_rows + (rows_alone ? 0 : 9 + 2.3 * many_stages + middle);
  const double inverse = in_rows + middle + 15.5 + 4.5 * many_stages;
  double transforms = 0;
  for (const Step& step : schedule.steps) {
    transforms += static_cast<double>(schedule.slots[step.operand]) * forward;
    if (step.result >= 0) transforms += static_cast<double>(schedule.slots[step.result]) * inverse;
  }
  return 1e-12 * transforms * static_cast<double>(shape.length());
}

std::optional<Estimate> estimate_ntt(Products products) {
  const NttPlan plan(products);
  if (!plan.possible) return std::nullopt;
  return Estimate{plan.spectra_size(), plan.seconds()};
}

}  // namespace pidigits
