// From residues back to limbs. Vectors find each column's mixed-radix digits (see CrtWeights), and plain
// integers multiply them out and carry.
#pragma once

#include "kernels/ntt/cpu/butterflies.hpp"

namespace pidigits::cpu_ntt {

template <class Unit, int kPrimesUsed>
class Crt {
 public:
  static u128 to_limbs(const double* const* residues, Layout layout, int stages, u64 first,
                       const Limbs& out) {
    const u64 end = first + out.size;
    u64* limb = out.data;
    u128 carry = 0;
    alignas(64) Digits digits;
    for (u64 run = first / kRun * kRun; run < end; run += kRun) {
      find_digits(digits, residues, stages, layout.place(run));
      for (u64 i = std::max(first, run) - run, stop = std::min(end - run, kRun); i < stop; ++i) {
        // The column is below 2^168, so what lies above this limb fits `carry`.
        u128 low = carry + digits[0][i] + u128{digits[1][i]} * kPrimes[0] + u128{digits[2][i]} * kP2[0];
        carry = u128{digits[2][i]} * kP2[1];
        if constexpr (kPrimesUsed == 4) {
          low += u128{digits[3][i]} * kP3Low;
          carry += digits[3][i] * kP3High;
        }
        *limb++ = static_cast<u64>(low);
        carry += low >> kLimbBits;
      }
    }
    return carry;
  }

 private:
  using Vector = typename Unit::Vector;
  using F = Field<Unit>;

  static constexpr u64 kRun = 64;       // every length is a multiple of this
  static constexpr u64 kRunsAhead = 4;  // since residues may have to come from another core
  using Digits = u64[kPrimesUsed][kRun];

  // The limbs of the products of the first two and three primes.
  static constexpr u128 kTwoPrimes = u128{kPrimes[0]} * kPrimes[1];
  static constexpr u64 kP2[] = {static_cast<u64>(kTwoPrimes), static_cast<u64>(kTwoPrimes >> kLimbBits)};
  static constexpr u64 kP3Low = kP2[0] * kPrimes[2];
  static constexpr u128 kP3High = u128{kP2[1]} * kPrimes[2] + (u128{kP2[0]} * kPrimes[2] >> kLimbBits);

  // A prime at a time, so that many columns' chains of dependent steps overlap.
  static void find_digits(Digits& digits, const double* const* residues, int stages, u64 first) {
    const CrtWeights& weights = crt_weights();
    Vector found[kPrimesUsed][kRun / Unit::kLanes];
#pragma GCC unroll 4
    for (int prime = 0; prime < kPrimesUsed; ++prime) {
      const F f(kPrimes[prime]);
      const Vector* points = Butterflies<Unit>::vectors(residues[prime] + first);
      for (u64 i = 0; i < kRun / Unit::kLanes; ++i) {
        __builtin_prefetch(points + i + kRunsAhead * kRun / Unit::kLanes);
        Vector digit = f.times(points[i], F::all(weights.of_residue[prime][stages]));
        for (int j = 0; j < prime; ++j) digit += f.times(found[j][i], F::all(weights.of_digit[prime][j]));
        found[prime][i] = f.normalize(digit);
        const typename Unit::Words words = F::to_words(found[prime][i]);
        std::memcpy(digits[prime] + i * Unit::kLanes, &words, sizeof words);
      }
    }
  }
};

}  // namespace pidigits::cpu_ntt
