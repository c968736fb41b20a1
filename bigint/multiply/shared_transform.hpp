// The CPU's own transform, shared among ranks. It is about half the work of a product by remainders, but
// needs more room, and no card can take part.
//
// The transform's first pass sees the points as a matrix, and runs down its columns. Each rank takes a strip
// of those. The pass leaves rows that are independent blocks, and the ranks multiply them in the rounds that
// strips.hpp describes. The way back, and the step from residues to limbs, keep to the strips again.
#pragma once

#include "bigint/calculator.hpp"

namespace pidigits {

struct SharedTransformPlan : TransformCut {
  Totals cost;
};

// The fastest that fits what is free in `room`. None where the ranks cannot share these products so.
std::optional<SharedTransformPlan> plan_shared_transform(const Calculator& calculator, Products products,
                                                         const Arenas& room);

// A rank's part of products that rank 0 has shared. Returns its carries.
StepAnswers multiply_strip(Calculator& calculator, Products products, TransformCut cut, Portion part);

}  // namespace pidigits
