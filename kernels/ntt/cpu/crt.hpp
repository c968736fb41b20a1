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
    const Crt crt(stages, std::make_index_sequence<kPrimesUsed>());
    const u64 end = first + out.size;
    Carry carry;
    alignas(64) Digits digits;
    u64 place = 0, left_in_row = 0;
    for (u64 run = first / kRun * kRun; run < end; run += kRun, place += kRun, left_in_row -= kRun) {
      if (left_in_row == 0) {
        place = layout.place(run);
        left_in_row = layout.row_length - run % layout.row_length;
      }
      crt.find_digits(digits, residues, place);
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

  // Both operands were divided by 2^kLimbShift, and each inverse stage has doubled the residues. So they are
  // the columns' own in another unit.
  template <std::size_t... kPrime>
  Crt(int stages, std::index_sequence<kPrime...> /*primes*/)
      : unit_(1 / static_cast<double>(u64{1} << (2 * kLimbShift - stages))),
        fields_{F(kPrimes[kPrime], unit_)...} {}

  // In short steps for a whole run, so that many columns' chains overlap. The first two digits are within
  // 0.66, and the others are reduced. So the lower ones move the top one by under 2, and of its residue's
  // values the right one is that from -kTopDigitSlack on.
  [[gnu::noinline]] void find_digits(Digits& digits, const double* const* residues, u64 first) const {
    constexpr u64 kVectors = kRun / Unit::kLanes;
    const double unit = unit_;
    Vector found[kPrimesUsed][kVectors];
#pragma GCC unroll 4
    for (int prime = 0; prime < kPrimesUsed; ++prime) {
      const F f = fields_[prime];
      const u64 middle = prime + 1 == kPrimesUsed ? kPrimes[prime] / 2 - kTopDigitSlack : 0;
      const auto put = [&](u64 i, Vector digit) {
        found[prime][i] = digit;
        const typename Unit::Words words = F::to_words(digit, unit) + middle;
        std::memcpy(digits + prime * kRun + i * Unit::kLanes, &words, sizeof words);
      };
      const Vector* points = Butterflies<Unit>::vectors(residues[prime] + first);
      Vector weights[kPrimesUsed];
#pragma GCC unroll 4
      for (int j = 0; j < prime; ++j) weights[j] = F::all(weights_.of_digit[prime][j]);
      for (u64 i = 0; i < kVectors; ++i) {
        __builtin_prefetch(points + i + kRunsAhead * kVectors);
        const Vector residue = f.reduce(points[i]);
        const Vector digit = prime == 0 ? residue : f.times(found[0][i] - residue, weights[0]);
        if (prime < 2) {
          put(i, digit);
        } else {
          found[prime][i] = digit - static_cast<double>(middle) * unit;
        }
      }
      for (u64 i = 0; i < kVectors && prime >= 2; ++i) {
        Vector digit = found[prime][i];
#pragma GCC unroll 4
        for (int j = 1; j < prime; ++j) digit += f.times(found[j][i], weights[j]);
        put(i, f.reduce(digit));
      }
    }
  }

  const CrtWeights& weights_ = crt_weights();
  double unit_;
  F fields_[kPrimesUsed];
};

}  // namespace pidigits::cpu_ntt
