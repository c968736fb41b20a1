// column_sum.h on the CPU's cores.
#include "kernels/limbs/cpu.hpp"
#include "kernels/remainders/cpu.hpp"

namespace pidigits::cpu {
namespace {

using remainders::ColumnSum;

// Fills the limbs [start, end) of a run as a GPU does, in 32-bit words. Returns the carry that leaves them.
u128 add_shares(const ColumnSum& sum, u64 start, u64 end, u128 carry) {
  u32 shares[ntt::kRunColumns * ntt::kSharePitch];
  for (u32 i = 0; i < ntt::kRunColumns; ++i) store_share(&sum, start, end, i, shares);
  for (u32 i = 0; i < end - start; ++i, carry >>= kLimbBits) {
    carry += limb_sum(&sum, start, i, shares);
    sum.out.data[start + i] = static_cast<u64>(carry);
  }
  return carry;
}

// The same for all primes at once, where a share is the whole column, and needs no bias. In limbs that takes
// about half the time.
u128 add_whole_columns(const ColumnSum& sum, u64 start, u64 end, u128 carry) {
  constexpr u64 kLimbsBelow = 5, kColumnLimbs = 4;  // that the run's first column, and any, can reach
  const ntt::ColumnPlan& plan = sum.plan;
  const auto limb_of = [](const u32* words, int limb) {
    return words[2 * limb] | u64{words[2 * limb + 1]} << 32;
  };
  u128 limbs[kLimbsBelow + ntt::kRunLimbs + kColumnLimbs] = {};
  u64 column = first_column(&plan, start);
  for (u64 bit = column * plan.bits + bits_of(kLimbsBelow) - plan.bits_below - bits_of(start);
       column < plan.columns && bit / kLimbBits < kLimbsBelow + end - start; ++column, bit += plan.bits) {
    u128 low = 0, high = 0;  // M/p has two limbs
    u32 fraction = 0;
    for (int i = 0; i < ntt::kPrimes; ++i) {
      const u32 residue = sum.residues[i][column];
      low += u128{residue} * limb_of(plan.cofactors + i * ntt::kShareWords, 0);
      high += u128{residue} * limb_of(plan.cofactors + i * ntt::kShareWords, 1);
      fraction += multiply_high(residue, plan.fraction_factors[i]);
    }
    const u32 multiple = ntt::multiple_of_modulus(fraction);
    low += u128{multiple} * limb_of(plan.minus_modulus, 0);
    high = plus_limb(high + u128{multiple} * limb_of(plan.minus_modulus, 1), high_half(low));
    const u64 value[] = {low_half(low), low_half(high),
                         static_cast<u32>(high_half(high) + multiple * plan.minus_modulus[4]), 0};
    u64 shifted_out = 0;
    for (u64 i = 0; i < kColumnLimbs; ++i) {
      u128& limb = limbs[bit / kLimbBits + i];
      limb = plus_limb(limb, value[i] << bit % kLimbBits | shifted_out);
      shifted_out = value[i] >> 1 >> ~bit % kLimbBits;
    }
  }
  if (start == 0) *sum.limb_below = low_half(limbs[kLimbsBelow - 1]);
  for (u64 i = 0; i < end - start; ++i, carry >>= kLimbBits) {
    carry += limbs[kLimbsBelow + i];
    sum.out.data[start + i] = static_cast<u64>(carry);
  }
  return carry;
}

}  // namespace

void add_columns(int threads, const ColumnSum& sum) {
  const auto add_run = sum.plan.prime_count == ntt::kPrimes ? add_whole_columns : add_shares;
  fill_with_carries(threads, sum.out.data, sum.out.size, [&](u64 start, u64 length) {
    u128 carry = 0;
    for (const u64 end = start + length; start < end; start += ntt::kRunLimbs)
      carry = add_run(sum, start, std::min(start + ntt::kRunLimbs, end), carry);
    return carry;
  });
}

}  // namespace pidigits::cpu
