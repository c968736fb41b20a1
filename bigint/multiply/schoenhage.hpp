// The longest products: those past the most blocks that remainders.hpp takes. This is the method of
// Schönhage and Strassen ("Schnelle Multiplikation großer Zahlen", 1971), made of the calculator's sums and
// shorter products, so it serves every device and tier.
//
// Operands are cut into pieces of M limbs, the coefficients of polynomials. Those are multiplied by a
// transform of length K modulo B^N + 1, where N > 2 M, so that a column fits. There B^N is -1 and B^(2N/K) is
// a root of unity of order K. So a butterfly only shifts and adds, and K products of N limbs remain.
//
// The points lie in any tier. A pass fetches as many as the device holds, a group, takes them through several
// stages, and puts them back. The innermost pass also multiplies them, and undoes its own stages. Or else all
// points are one group, which is worked on where it lies: ranks then share each sum and each product.
//
// The products have four times the length of the whole, but for n limbs the cost is O(n log n), and the
// passes number log n over the logarithm of a group.
#pragma once

#include <optional>

#include "bigint/calculator.hpp"

namespace pidigits {

struct SchoenhagePlan {
  int stages;        // log2 K
  u64 piece, ring;   // M and N
  int inner_stages;  // of the innermost pass. Its group holds both operands, so the others may have one more
  std::size_t tier;  // of the points

  Totals sums{};  // the cost of all but the products
  double seconds = 0;

  u64 points() const { return u64{1} << stages; }
  bool is_one_group() const { return inner_stages == stages; }
  int outer_passes() const { return stages / (inner_stages + 1); }
  // From one point to the next. Each has a limb above its N.
  u64 pitch() const { return round_up(ring + 1, Arena::kAlignment); }
  // Beside its points, a group has room for one that is shifted and for the product of two.
  u64 group_size(u64 operands) const {
    return (((is_one_group() ? operands : 2) << inner_stages) + 3) * pitch();
  }
  std::size_t group_tier() const { return is_one_group() ? tier : Memory::kDevice; }
};

// The fastest plan that fits what is free in `room`, for a product of single numbers with one term, whose
// window lies within it.
std::optional<SchoenhagePlan> plan_schoenhage(Calculator& calculator, const Product& product,
                                              const Arenas& room);

// The same for one way to cut the product, with at least 3 stages.
std::optional<SchoenhagePlan> plan_schoenhage(Calculator& calculator, const Product& product,
                                              const Arenas& room, int stages, int inner_stages,
                                              std::size_t tier);

void multiply_by_schoenhage(Calculator& calculator, const Product& product, const SchoenhagePlan& plan);

}  // namespace pidigits
