// The last step of a product by remainders: the Chinese remainder theorem, a few primes at a time.
//
// With M the product of the primes, and r(p) the residue of column / (M/p) modulo p,
//   column = (the sum of r(p) M/p) - k M,   k = floor(the sum of r(p) / p).
// A byte keeps that second sum, in units of 1/32, until the last prime. Each term is under 3/2 units short,
// so k comes out right for a column below 3/4 M.
#pragma once

#include "kernels/limbs/limbs.hpp"
#include "kernels/ntt/field.hpp"

namespace pidigits::remainders {

inline constexpr double kMaxColumnBits = 153.87;
inline constexpr int kFractionBits = 5;

// Adds the shares of some primes to a product's limbs. Columns are `bits` apart, so the work goes by runs of
// limbs: first the shares of all columns that reach a run, then each limb's part of them.
struct ColumnSum {
  static constexpr int kWords = ntt::kPrimes;
  using Words = u32[kWords];  // of an integer below 2^160, lowest first

  static constexpr u32 kRunLimbs = 224;
  static constexpr u32 kRunColumns = 256;  // enough for columns of 60 bits or more
  // Zeros lie before each share, so that 64 bits can be read from anywhere near one.
  static constexpr int kPadding = 4;
  static constexpr int kPitch = kPadding + kWords;
  using Shares = u32[kRunColumns * kPitch];

  struct Prime {
    const u32* residues;
    Words cofactor;       // M/p
    u32 fraction_factor;  // floor(2^37 / p)
  };

  Limbs out;
  u64* limb_below;  // for the bits of column 0 that lie below `out`, whose carry still counts
  int bits;
  u64 reciprocal;  // of `bits`, times 2^64 and rounded up
  int bits_below;
  u64 columns;  // that have residues
  int first_prime, prime_count;
  Prime primes[ntt::kPrimes];
  unsigned char* fractions;  // none where all primes come at once
  Words minus_modulus;       // -M mod 2^160

  // Stores the share of one of the columns of the run of limbs [start, end).
  HOST_DEVICE void store_share(u64 start, u64 end, u32 index, Shares& shares) const {
    const u64 column = first_column(start) + index;
    Words sum = {};
    if (is_last()) set_bias(sum, column);
    if (column < columns) {
      // Neighbouring runs have a few columns in common, whose fractions the upper one keeps.
      const bool keeps_fraction = !is_last() && (end == out.size || column < first_column(end));
      u32 fraction = first_prime != 0 && (keeps_fraction || is_last()) ? fractions[column] : 0;
      u32 residues[ntt::kPrimes];
      UNROLL
      for (int i = 0; i < ntt::kPrimes; ++i) residues[i] = i < prime_count ? primes[i].residues[column] : 0;
      UNROLL
      for (int i = 0; i < ntt::kPrimes; ++i) {
        add_multiple(sum, primes[i].cofactor, residues[i]);
        fraction += multiply_high(residues[i], primes[i].fraction_factor);
      }
      constexpr u32 kMaxShortfall = 8;
      if (is_last()) add_multiple(sum, minus_modulus, (fraction + kMaxShortfall) >> kFractionBits);
      if (keeps_fraction) fractions[column] = fraction;
    }
    UNROLL
    for (int i = 0; i < kPitch; ++i) shares[index * kPitch + i] = i < kPadding ? 0 : sum[i - kPadding];
  }

  // Limb start + index of `out`, with the shares added and before its carries.
  HOST_DEVICE u128 limb_sum(u64 start, u32 index, const Shares& shares) const {
    const int bit = static_cast<int>((start + index) * kLimbBits - first_column(start) * bits) + bits_below;
    u128 sum = bits_at(shares, bit);
    if (start + index == 0) {
      const u128 below =
          (bits_below == 0 ? 0 : bits_at(shares, bit - kLimbBits)) + (first_prime == 0 ? 0 : *limb_below);
      *limb_below = static_cast<u64>(below);
      sum += below >> kLimbBits;
    }
    return first_prime == 0 ? sum : sum + out.data[start + index];
  }

 private:
  HOST_DEVICE bool is_last() const { return first_prime + prime_count == ntt::kPrimes; }

  // The first that can reach the limbs from `start` on.
  HOST_DEVICE u64 first_column(u64 start) const {
    return start == 0 ? 0 : multiply_high(start * kLimbBits, reciprocal) - 3;
  }

  // Taking off the multiple of M could make the last share negative. So each gains E 2^bits - E, and column 0
  // another E, which in all adds nothing to `out`. E 2^bits is 2^157, above 5 M.
  HOST_DEVICE void set_bias(Words& sum, u64 column) const {
    constexpr int kTopBits = 157 - kLimbBits;
    const u128 top = (u128{1} << kTopBits) - (column == 0 ? 0 : u64{1} << (kTopBits - bits));
    UNROLL
    for (int i = 2; i < kWords; ++i) sum[i] = static_cast<u32>(top >> 32 * (i - 2));
  }

  HOST_DEVICE static void add_multiple(Words& sum, const Words& x, u32 factor) {
    u64 carry = 0;
    UNROLL
    for (int i = 0; i < kWords; ++i, carry >>= 32) {
      carry += u64{x[i]} * factor + sum[i];
      sum[i] = static_cast<u32>(carry);
    }
  }

  // The sum of each share's 64 bits from `bit` on. At most four shares reach them.
  HOST_DEVICE u128 bits_at(const Shares& shares, int bit) const {
    const u32 last =
        multiply_high(static_cast<u32>(bit + kLimbBits - 1), static_cast<u32>(reciprocal >> 32) + 1);
    u128 sum = 0;
    UNROLL
    for (u32 back = 0; back < 4; ++back) {
      if (back > last) break;
      const u32 position = 32 * kPadding + bit + (last - back) * (32 * kPitch - bits);
      const u32* words = shares + position / 32;
      const auto word_at = [&](int i) {
        return static_cast<u32>((u64{words[i + 1]} << 32 | words[i]) >> position % 32);
      };
      sum += u64{word_at(1)} << 32 | word_at(0);
    }
    return sum;
  }
};

}  // namespace pidigits::remainders
