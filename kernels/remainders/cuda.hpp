#pragma once

#include "kernels/remainders/column_sum.hpp"
#include "kernels/remainders/operations.hpp"

namespace pidigits::cuda {

class Stream;

void evaluate(const Stream& stream, const remainders::Evaluation& evaluation);
void multiply_blocks(const Stream& stream, const remainders::BlockProducts& products,
                     const ntt::RootTables* roots);
void interpolate(const Stream& stream, const remainders::Interpolation& interpolation);
// `scratch` holds carry_scratch(sum.out) limbs.
void add_columns(const Stream& stream, const remainders::ColumnSum& sum, u64* scratch);

}  // namespace pidigits::cuda
