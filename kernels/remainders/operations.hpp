// The four steps of a product by remainders, which bigint/multiply/remainders.hpp describes. Each
// works modulo one of the five primes of ../ntt/field.h, on `blocks` that lie one after another.
#pragma once

#include "kernels/limbs/limbs.hpp"
#include "kernels/limbs/steps.hpp"
#include "kernels/ntt/roots.h"
#include "kernels/ntt/shape.hpp"
#include "kernels/remainders/column_sum.h"
#include "kernels/remainders/matrix.h"

namespace pidigits::remainders {

using ntt::Field;

inline constexpr int kLeaf = ntt::kMaxLeaf;  // a block has kLeaf 2^stages coefficients
// With one more, a matrix's inputs would fill all 48 KiB of a block's shared memory. OpenCL may keep a few
// bytes.
inline constexpr int kMaxBlocks = 95;
// A matrix takes a multiple of so many places of each block.
inline constexpr u64 kLengthUnit = 256;

// Takes the i-th coefficients of `columns` blocks to those of `rows` blocks, and divides them by R.
struct Matrix {
  const ntt::Band* bands;  // the first rows' part of every column, then that of the next rows
  int rows, columns;

  u32 weight(int row, int column) const {
    return bands[row / ntt::kBandRows * columns + column].weights[row % ntt::kBandRows];
  }
};

// Step 1: from a number, cut into coefficients of `bits` bits, to its remainders.
struct Evaluation {
  int prime;
  u64 length;  // the places of each block
  Matrix matrix;
  Limbs x;
  int bits;
  i64 first;  // the coefficient with which block 0 begins; those below 0 are zero
  u32* out;
  u64 in_pitch = length, out_pitch = length;  // from one block to the next

  u64 coefficient(u64 place) const { return ntt::coefficient_of(x, bits, first + static_cast<i64>(place)); }
  u32 read(Field f, u64 place) const { return from_limb(f, coefficient(place)); }
  void write(Field /*f*/, u64 place, u32 value) const { out[place] = value; }
};

// Step 2: the products within each block, in place.
struct BlockProducts {
  int prime;
  int stages;
  u64 blocks;
  const ntt::Twist* twists;  // each block's modulus
  int operands;              // they fill the first slots
  int step_count;
  Step steps[kMaxSteps];
  u32* slots[kMaxSteps + 1];  // in one allocation; none beyond the last
};

// Step 3: from the remainders of a product to the residues of its columns. `out` may be `in`.
struct Interpolation {
  int prime;
  u64 length;
  Matrix matrix;
  const u32* in;
  u32* out;
  u64 in_pitch = length, out_pitch = length;

  u32 read(Field /*f*/, u64 place) const { return in[place]; }
  void write(Field f, u64 place, u32 value) const { out[place] = reduce(f, value); }
};

// Step 4: from the residues to the limbs, for columns of at most so many bits.
using ntt::ColumnSum;
inline constexpr double kMaxColumnBits = 153.87;

}  // namespace pidigits::remainders
