// The four steps of a product by remainders on a GPU.
#pragma once

#include "kernels/remainders/operations.hpp"
#include "platform/gpu_queue.hpp"

namespace pidigits::gpu {

void evaluate(Queue& queue, const remainders::Evaluation& evaluation);
void multiply_blocks(Queue& queue, const remainders::BlockProducts& products, const ntt::RootTables* roots);
void interpolate(Queue& queue, const remainders::Interpolation& interpolation);
// `scratch` holds carry_scratch(sum.out) limbs.
void add_columns(Queue& queue, const remainders::ColumnSum& sum, u64* scratch);

}  // namespace pidigits::gpu
