// The first three steps of a product by remainders, which bigint/multiply/remainders.hpp describes. Each
// works modulo one of the five primes of ../ntt/field.hpp, on `blocks` that lie one after another.
#pragma once

#include "kernels/limbs/limbs.hpp"
#include "kernels/limbs/steps.hpp"
#include "kernels/ntt/roots.hpp"
#include "kernels/ntt/shape.hpp"

namespace pidigits::remainders {

using ntt::Field;

inline constexpr int kLeaf = ntt::kMaxLeaf;  // a block has kLeaf 2^stages coefficients
inline constexpr int kMaxBlocks = 96;
// A matrix takes a multiple of so many places of each block.
inline constexpr u64 kLengthUnit = 256;

// Takes the i-th coefficients of `columns` blocks to those of `rows` blocks, and divides them by R.
struct Matrix {
  static constexpr int kBandRows = 4;
  struct alignas(16) Band {
    u32 weights[kBandRows];
  };

  const Band* bands;  // the first rows' part of every column, then that of the next rows
  int rows, columns;

  u32 weight(int row, int column) const {
    return bands[row / kBandRows * columns + column].weights[row % kBandRows];
  }

  // sum + x weight, below p R again. x is below 2p.
  HOST_DEVICE static u64 add(Field f, u64 sum, u32 x, u32 weight) { return f.lower(sum + u64{x} * weight); }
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

  HOST_DEVICE u64 coefficient(u64 place) const {
    // Without a branch, so that a thread's reads overlap. A negative place wraps, and so reads as zero.
    const i64 bit = (first + static_cast<i64>(place)) * bits;
    const u64 low = x.limb(0, bit >> 6) >> (bit & 63);
    const u64 high = x.limb(0, (bit >> 6) + 1) << 1 << (63 - (bit & 63));
    return (low | high) & ~u64{0} >> (kLimbBits - bits);
  }
  HOST_DEVICE u32 read(Field f, u64 place) const { return f.from_limb(coefficient(place)); }
  HOST_DEVICE void write(Field /*f*/, u64 place, u32 value) const { out[place] = value; }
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
  u32* slots[kMaxSteps + 1];  // none beyond the last
  double work = 0;            // see work_of: ranks that share the blocks account for it
};

// Step 3: from the remainders of a product to the residues of its columns. `out` may be `in`.
struct Interpolation {
  int prime;
  u64 length;
  Matrix matrix;
  const u32* in;
  u32* out;
  u64 in_pitch = length, out_pitch = length;

  HOST_DEVICE u32 read(Field /*f*/, u64 place) const { return in[place]; }
  HOST_DEVICE void write(Field f, u64 place, u32 value) const { out[place] = f.reduce(value); }
};

}  // namespace pidigits::remainders
