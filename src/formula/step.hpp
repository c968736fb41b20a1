// One operation of a formula, on reals.
#pragma once

#include "checkpoint/checkpoints.hpp"
#include "formula/formula.hpp"

namespace pidigits {

struct StepOperand {
  Real value;
  // By the trial evaluation, and so known to a dry run too.
  double log2_value, log2_upper;
  int sign;
};

// `checkpoints` are the step's own.
Real compute_step(const FormulaStep& step, const std::vector<StepOperand>& operands,
                  const FormulaContext& context, Checkpoints& checkpoints, u64 size);

// Whether the operation takes many products, so that its result is worth saving.
bool is_long(Operation operation);

}  // namespace pidigits
