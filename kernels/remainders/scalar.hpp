// Steps 1 to 3 of a product by remainders in the GPU's own arithmetic, a word at a time. They serve
// processors without a fused multiply-add, and the tests hold the vector kernels to them.
#pragma once

#include "kernels/limbs/cpu.hpp"
#include "kernels/remainders/operations.hpp"

namespace pidigits::remainders {

// For an Evaluation or an Interpolation.
template <class Operation>
void scalar_apply_matrix(int threads, const Operation& operation) {
  const Field f = ntt::field(operation.prime);
  const Matrix& matrix = operation.matrix;
  cpu::for_each_item(threads, operation.length, matrix.rows * matrix.columns, [&](u64 place, int /*worker*/) {
    u32 x[kMaxBlocks];
    for (int column = 0; column < matrix.columns; ++column)
      x[column] = operation.read(f, column * operation.in_pitch + place);
    for (int row = 0; row < matrix.rows; ++row) {
      u64 sum = 0;
      for (int column = 0; column < matrix.columns; ++column)
        sum = add_weighted(f, sum, x[column], matrix.weight(row, column));
      operation.write(f, row * operation.out_pitch + place, divide_by_r(f, sum));
    }
  });
}

void scalar_multiply_blocks(int threads, const BlockProducts& products);

}  // namespace pidigits::remainders
