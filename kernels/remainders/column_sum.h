// The last step of a product by remainders: the Chinese remainder theorem, a few primes at a time.
//
// With M the product of the primes, and r(p) the residue of column / (M/p) modulo p,
//   column = (the sum of r(p) M/p) - k M,   k = floor(the sum of r(p) / p).
// A byte keeps that second sum, in units of 1/32, until the last prime. Each term is under 3/2 units short,
// so k comes out right for a column below 3/4 M.
#pragma once

#include "kernels/limbs/view.h"
#include "kernels/ntt/field.h"

NAMESPACE(pidigits::ntt)

CONSTANT(int, kFractionBits, 5);
CONSTANT(int, kShareWords, kPrimes);  // of an integer below 2^160, lowest first

// Columns are `bits` apart, so the work goes by runs of limbs: first the shares of all columns that reach a
// run, then each limb's part of them.
CONSTANT(u32, kRunLimbs, 224);
CONSTANT(u32, kRunColumns, 256);  // enough for columns of 60 bits or more
// Zeros lie before each share, so that 64 bits can be read from anywhere near one.
CONSTANT(int, kSharePadding, 4);
CONSTANT(int, kSharePitch, kSharePadding + kShareWords);

// Of a ColumnSum, all that is no address.
typedef struct {
  u64 columns;     // that have residues
  u64 reciprocal;  // of `bits`, times 2^64 and rounded up
  int bits;
  int bits_below;  // of column 0, below the result
  int first_prime, prime_count;
  u32 cofactors[kPrimes * kShareWords];  // M/p
  u32 fraction_factors[kPrimes];         // floor(2^37 / p)
  u32 minus_modulus[kShareWords];        // -M mod 2^160
  u32 padding;                           // see gpu::append
} ColumnPlan;

// Adds the shares of some primes to a product's limbs.
typedef struct {
  Limbs out;
  GLOBAL u64* limb_below;  // for the bits of column 0 that lie below `out`, whose carry still counts
  GLOBAL const u32* residues[kPrimes];
  GLOBAL u8* fractions;  // none where all primes come at once
  ColumnPlan plan;
} ColumnSum;

// The first that can reach the limbs from `start` on.
HOST_DEVICE u64 first_column(const ColumnPlan* plan, u64 start) {
  return start == 0 ? 0 : multiply_high(start * 64, plan->reciprocal) - 3;
}

// Taking off the multiple of M could make the last share negative. So each gains E 2^bits - E, and column 0
// another E, which in all adds nothing to the result. E 2^bits is 2^157, above 5 M.
HOST_DEVICE void set_bias(u32* share, int bits, u64 column) {
  const u64 e = column == 0 ? 0 : (u64)1 << (157 - 64 - bits);  // over 2^64
  share[2] = (u32)(0 - e);
  share[3] = (u32)((0 - e) >> 32);
  share[4] = (1U << (157 - 128)) - (e != 0);
}

// k, from the sum of all primes' fractions.
HOST_DEVICE u32 multiple_of_modulus(u32 fraction) {
  const u32 max_shortfall = 8;
  return (fraction + max_shortfall) >> kFractionBits;
}

HOST_DEVICE void add_multiple(u32* share, const u32* x, u32 factor) {
  u64 carry = 0;
  UNROLL
  for (int i = 0; i < kShareWords; ++i, carry >>= 32) {
    carry += (u64)x[i] * factor + share[i];
    share[i] = (u32)carry;
  }
}

// Stores the share of one of the columns of the run of limbs [start, end). `shares` has room for kRunColumns.
HOST_DEVICE void store_share(const ColumnSum* sum, u64 start, u64 end, u32 index, LOCAL u32* shares) {
  const ColumnPlan* plan = &sum->plan;
  const bool is_last = plan->first_prime + plan->prime_count == kPrimes;
  const u64 column = first_column(plan, start) + index;
  u32 share[kShareWords] = {0};
  if (is_last) set_bias(share, plan->bits, column);
  if (column < plan->columns) {
    // Neighbouring runs have a few columns in common, whose fractions the upper one keeps.
    const bool keeps_fraction = !is_last && (end == sum->out.size || column < first_column(plan, end));
    u32 fraction = plan->first_prime != 0 && (keeps_fraction || is_last) ? sum->fractions[column] : 0;
    u32 residues[kPrimes];
    UNROLL
    for (int i = 0; i < kPrimes; ++i) residues[i] = i < plan->prime_count ? sum->residues[i][column] : 0;
    UNROLL
    for (int i = 0; i < kPrimes; ++i) {
      add_multiple(share, plan->cofactors + i * kShareWords, residues[i]);
      fraction += multiply_high(residues[i], plan->fraction_factors[i]);
    }
    if (is_last) add_multiple(share, plan->minus_modulus, multiple_of_modulus(fraction));
    if (keeps_fraction) sum->fractions[column] = (u8)fraction;
  }
  UNROLL
  for (int i = 0; i < kSharePadding; ++i) shares[index * kSharePitch + i] = 0;
  UNROLL
  for (int i = 0; i < kShareWords; ++i) shares[index * kSharePitch + kSharePadding + i] = share[i];
}

// The sum of each share's 64 bits from `bit` on. At most four shares reach them.
HOST_DEVICE u128 bits_at(const ColumnPlan* plan, LOCAL const u32* shares, int bit) {
  const u32 last = multiply_high((u32)(bit + 63), (u32)(plan->reciprocal >> 32) + 1);
  u128 total = from_halves(0, 0);
  UNROLL
  for (u32 back = 0; back < 4; ++back) {
    if (back > last) continue;
    const u32 position = 32 * kSharePadding + bit + (last - back) * (32 * kSharePitch - plan->bits);
    LOCAL const u32* words = shares + position / 32;
    const u32 low = (u32)(((u64)words[1] << 32 | words[0]) >> position % 32);
    const u32 high = (u32)(((u64)words[2] << 32 | words[1]) >> position % 32);
    total = plus_limb(total, (u64)high << 32 | low);
  }
  return total;
}

// Limb start + index of the result, with the shares added and before its carries.
HOST_DEVICE u128 limb_sum(const ColumnSum* sum, u64 start, u32 index, LOCAL const u32* shares) {
  const ColumnPlan* plan = &sum->plan;
  const int bit = (int)((start + index) * 64 - first_column(plan, start) * plan->bits) + plan->bits_below;
  u128 total = bits_at(plan, shares, bit);
  if (start + index == 0) {
    u128 below = from_halves(0, plan->first_prime == 0 ? 0 : *sum->limb_below);
    if (plan->bits_below != 0) below = wide_sum(below, bits_at(plan, shares, bit - 64));
    *sum->limb_below = low_half(below);
    total = plus_limb(total, high_half(below));
  }
  return plan->first_prime == 0 ? total : plus_limb(total, sum->out.data[start + index]);
}

END_NAMESPACE
