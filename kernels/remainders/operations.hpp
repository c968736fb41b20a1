// The four steps of a product by remainders, which bigint/multiply/remainders.hpp describes. Each works
// modulo one of the five primes of ../ntt/field.hpp, on `blocks` that lie one after another.
#pragma once

#include "kernels/limbs/limbs.hpp"
#include "kernels/limbs/steps.hpp"
#include "kernels/ntt/roots.hpp"
#include "kernels/ntt/shape.hpp"

namespace pidigits::remainders {

using ntt::Field;

inline constexpr int kLeaf = ntt::kMostLeaf;  // a block has kLeaf 2^stages coefficients
inline constexpr int kMostBlocks = 256;

// Takes the i-th coefficients of `columns` blocks to those of `rows` blocks, and divides them by R.
struct Matrix {
  static constexpr int kBandRows = 8;
  struct alignas(16) Band {
    u32 weights[kBandRows];
  };

  const Band* bands;  // the first rows' part of every column, then that of the next rows
  int rows, columns;

  // in(column) gives a coefficient below 2p, and out(row, value) takes one.
  template <class In, class Out>
  HOST_DEVICE void apply(Field f, const In& in, const Out& out) const {
    const Band* next = bands;
    for (int first = 0; first < rows; first += kBandRows) {
      u64 sums[kBandRows] = {};  // below p R
      for (int column = 0; column < columns; ++column) {
        const u32 x = in(column);
        const Band band = *next++;
        UNROLL
        for (int i = 0; i < kBandRows; ++i) sums[i] = f.lower(sums[i] + u64{x} * band.weights[i]);
      }
      UNROLL
      for (int i = 0; i < kBandRows; ++i) {
        if (first + i < rows) out(first + i, f.divide_by_r(sums[i]));
      }
    }
  }
};

// Step 1: from a number, cut into coefficients of `bits` bits, to its remainders.
struct Evaluation {
  int prime;
  u64 length;  // of a block
  Matrix matrix;
  Limbs x;
  int bits;
  i64 first;  // the coefficient with which block 0 begins; those below 0 are zero
  u32* out;

  HOST_DEVICE u32 read(Field f, u64 place) const {
    const u64 limb = Addend{x, 1, -(first + static_cast<i64>(place)) * bits}.shifted_limb(0, 0);
    return f.from_limb(limb & ~u64{0} >> (kLimbBits - bits));
  }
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
  Step steps[kMostSteps];
  u32* slots[kMostSteps + 1];
};

// A column is the sum of digit(p) M/p over the primes, less a multiple of their product M. That multiple is
// the integer part of the sum of digit(p) / p, which a byte keeps in units of 1/32. Each term is under 3/2
// units short, so the multiple comes out right for a column below 3/4 M.
inline constexpr int kFractionBits = 5;
inline constexpr u32 kFractionShortfall = 8;
inline constexpr double kMostColumnBits = 153.87;

// Step 3: from the remainders of a product to the digits of its columns. `out` may be `in`.
struct Interpolation {
  int prime;
  u64 length;
  Matrix matrix;
  const u32* in;
  u32* out;
  unsigned char* fractions;
  u32 fraction_factor = static_cast<u32>((u64{1} << (32 + kFractionBits)) / ntt::field(prime).p);

  HOST_DEVICE u32 read(Field /*f*/, u64 place) const { return in[place]; }
  HOST_DEVICE void write(Field f, u64 place, u32 value) const {
    const u32 digit = f.reduce(value);
    out[place] = digit;
    fractions[place] = (prime == 0 ? 0 : fractions[place]) + multiply_high(digit, fraction_factor);
  }
};

// Step 4: adds the shares of some primes to a product's limbs.
struct ColumnSum {
  static constexpr int kWords = ntt::kPrimes;
  using Words = u32[kWords];  // of an integer below 2^160, lowest first

  // A column's share, as three limbs.
  struct Share {
    u64 limbs[3];
  };
  // So many limbs of `out` take at most kRunColumns columns, of 60 bits or more.
  static constexpr u32 kRunLimbs = 224;
  static constexpr u32 kRunColumns = 256;

  Limbs out;
  u64* limb_below;  // for the bits of column 0 that lie below `out`, whose carry still counts
  int bits;
  int bits_below;
  u64 columns;  // that have digits
  int first_prime, primes;
  const u32* digits[ntt::kPrimes];
  Words cofactors[ntt::kPrimes];  // M/p
  const unsigned char* fractions;
  Words minus_modulus;  // -M mod 2^160

  HOST_DEVICE bool is_last() const { return first_prime + primes == ntt::kPrimes; }

  // Taking off the multiple of M could make the last share negative. So each gains E 2^bits - E, and column 0
  // another E, which in all adds nothing to `out`.
  HOST_DEVICE Share share(u64 column) const {
    constexpr int kBiasBits = 157;  // of E 2^bits, which is above 5 M
    Words sum = {};
    if (is_last()) {
      const u64 e = u64{1} << (kBiasBits - bits - kLimbBits);  // like `top`, without its lowest limb
      const u128 top = (u128{1} << (kBiasBits - kLimbBits)) - (column == 0 ? 0 : e);
      sum[2] = static_cast<u32>(top);
      sum[3] = static_cast<u32>(top >> 32);
      sum[4] = static_cast<u32>(top >> 64);
    }
    if (column < columns) {
      UNROLL
      for (int i = 0; i < ntt::kPrimes; ++i) {
        if (i < primes) add_multiple(sum, cofactors[i], digits[i][column]);
      }
      if (is_last())
        add_multiple(sum, minus_modulus, (fractions[column] + kFractionShortfall) >> kFractionBits);
    }
    return {{u64{sum[1]} << 32 | sum[0], u64{sum[3]} << 32 | sum[2], sum[4]}};
  }

  // The first column that can reach the run of limbs from `start` on.
  HOST_DEVICE u64 first_column(u64 start) const { return start == 0 ? 0 : start * kLimbBits / bits - 3; }

  // What limb `start + index` gains, given the shares from first_column(start) on.
  HOST_DEVICE u128 limb_sum(u64 start, u32 index, Share* shares, u64 first) const {
    const auto bit =
        static_cast<int>(start * kLimbBits - first * bits) + bits_below + static_cast<int>(index) * kLimbBits;
    u128 sum = bits_at(shares, bit);
    if (start + index == 0) {
      const u128 below = bits_at(shares, bit - kLimbBits) + (first_prime == 0 ? 0 : *limb_below);
      *limb_below = static_cast<u64>(below);
      sum += below >> kLimbBits;
    }
    return first_prime == 0 ? sum : sum + out.data[start + index];
  }

 private:
  HOST_DEVICE static void add_multiple(Words& sum, const Words& x, u32 factor) {
    u64 carry = 0;
    UNROLL
    for (int i = 0; i < kWords; ++i, carry >>= 32) {
      carry += u64{x[i]} * factor + sum[i];
      sum[i] = static_cast<u32>(carry);
    }
  }

  // The sum of each share's 64 bits from `bit` on. At most four shares reach them.
  HOST_DEVICE u128 bits_at(Share* shares, int bit) const {
    const int last = (bit + kLimbBits - 1) / bits;
    u128 sum = 0;
    UNROLL
    for (int back = 0; back < 4; ++back) {
      const int column = last - back;
      if (column >= 0) sum += Addend{{shares[column].limbs, 3}, 1, column * bits - bit}.shifted_limb(0, 0);
    }
    return sum;
  }
};

}  // namespace pidigits::remainders
