// The kernels of the exact multiplier, in the order in which a product passes through them.
#pragma once

#include "kernels/limbs/column.hpp"
#include "kernels/limbs/steps.hpp"
#include "kernels/ntt/crt.hpp"
#include "kernels/ntt/roots.hpp"
#include "kernels/ntt/shape.hpp"
#include "platform/cuda/runtime.hpp"

namespace pidigits::ntt {

// What every pass needs to know.
struct Transform {
  Shape shape;
  const RootTables* roots;  // on the device
};

void fill_root_tables(const cuda::Stream& stream, RootTables* on_device);

// Reduces the limbs modulo each prime, and runs the outer stages.
void outer_forward(const cuda::Stream& stream, const Transform& transform, const Limbs& x,
                   const Spectra& out);

// The middle stages, in place.
void middle_pass(const cuda::Stream& stream, const Transform& transform, Direction direction,
                 const Spectra& spectra);

// Without column stages the rows are read straight from the operands.
struct RowWork {
  u64 count;  // of the batch
  int step_count;
  Step steps[kMaxSteps];
  Limbs operands[kMaxSteps];
  Spectra slots[kMaxSteps + 1];
  // With a twist for each item, the slots hold one prime alone, and rows are never read from the operands.
  const Twist* twists = nullptr;
  int prime = 0;
};

// The last stages of every operand, the leaves' products, and the first inverse stages of every result.
void multiply_rows(const cuda::Stream& stream, const Transform& transform, const RowWork& work);

// The outer inverse stages, if there are any, then the CRT and the carries.
void outer_inverse(const cuda::Stream& stream, const Transform& transform, const Crt& crt,
                   const Spectra& spectra, Window window);

}  // namespace pidigits::ntt
