// From residues back to limbs. Vectors find each column's mixed-radix digits (see CrtWeights), and plain
// integers multiply them out and carry. The digits are signed, and all but the top one are left as they come.
#pragma once

#include "kernels/ntt/cpu/butterflies.hpp"

namespace pidigits::cpu_ntt {

template <class Unit, int kPrimesUsed>
class Crt {
 public:
  static u128 to_limbs(const double* const* residues, Layout layout, int stages, u64 first,
                       const Limbs& out) {
    const u64 end = first + out.size;
    Carry carry;
    alignas(64) Digits digits;
    for (u64 run = first / kRun * kRun; run < end; run += kRun) {
      find_digits(digits, residues, stages, layout.place(run));
      const u64 start = std::max(first, run), stop = std::min(end, run + kRun);
      multiply_out(out.data + (start - first), stop - start, digits + (start - run), carry);
    }
    return carry.of_column + carry.of_sum;
  }

 private:
  using Vector = typename Unit::Vector;
  using F = Field<Unit>;

  static constexpr u64 kRun = 64;       // every length is a multiple of this
  static constexpr u64 kRunsAhead = 4;  // since residues may have to come from another core
  using Digits = i64[kPrimesUsed * kRun];

  // The product of the first so many primes, as a signed low limb and the rest.
  struct Radix {
    i64 low = 1;
    i128 high = 0;

    constexpr explicit Radix(int primes) {
      for (int i = 0; i < primes; ++i) {
        const i128 product = i128{low} * kPrimes[i];
        low = static_cast<i64>(product);
        high = high * kPrimes[i] + ((product - low) >> kLimbBits);
      }
    }
  };
  static constexpr Radix kP1{1}, kP2{2}, kP3{3};

  // What a column has from the radices' upper parts, and what the sum of the rest carried. A column is below
  // 2^168, so both fit.
  struct Carry {
    i128 of_column = 0;
    i64 of_sum = 0;
  };

  // Not inlined, since it needs all registers.
  [[gnu::noinline]] static void multiply_out(u64* limb, u64 count, const i64* digit, Carry& carry) {
    auto [of_column, of_sum] = carry;
    for (const u64* const end = limb + count; limb != end; ++limb, ++digit) {
      i128 sum = of_column + i128{digit[kRun]} * kP1.low + i128{digit[2 * kRun]} * kP2.low;
      of_column = i128{digit[2 * kRun]} * static_cast<i64>(kP2.high);
      if constexpr (kPrimesUsed == 4) {
        sum += i128{digit[3 * kRun]} * kP3.low;
        of_column += digit[3 * kRun] * kP3.high;
      }
      sum += digit[0] + of_sum;
      *limb = static_cast<u64>(sum);
      of_sum = static_cast<i64>(sum >> kLimbBits);
    }
    carry = {of_column, of_sum};
  }

  // A prime at a time, so that many columns' chains of dependent steps overlap. The first two digits are
  // within 1 and 1.63, and the others are reduced. So the lower ones move the top one by under 2, and of its
  // residue's values the right one is that from -kTopDigitSlack on.
  static void find_digits(Digits& digits, const double* const* residues, int stages, u64 first) {
    const CrtWeights& weights = crt_weights();
    Vector found[kPrimesUsed][kRun / Unit::kLanes];
#pragma GCC unroll 4
    for (int prime = 0; prime < kPrimesUsed; ++prime) {
      const F f(kPrimes[prime]);
      const Vector* points = Butterflies<Unit>::vectors(residues[prime] + first);
      const bool is_top = prime + 1 == kPrimesUsed;
      const i64 middle = is_top ? static_cast<i64>(kPrimes[prime] / 2) - kTopDigitSlack : 0;
      const Vector of_residue = F::all(weights.of_residue[prime][stages]);
      for (u64 i = 0; i < kRun / Unit::kLanes; ++i) {
        __builtin_prefetch(points + i + kRunsAhead * kRun / Unit::kLanes);
        Vector digit = f.times(points[i], of_residue);
        if (is_top) digit -= static_cast<double>(middle);
#pragma GCC unroll 4
        for (int j = 0; j < prime; ++j) digit += f.times(found[j][i], F::all(weights.of_digit[prime][j]));
        if (prime >= 2) digit = f.reduce(digit);
        found[prime][i] = digit;
        const typename Unit::Words words = F::to_words(digit) + static_cast<u64>(middle);
        std::memcpy(digits + prime * kRun + i * Unit::kLanes, &words, sizeof words);
      }
    }
  }
};

}  // namespace pidigits::cpu_ntt
