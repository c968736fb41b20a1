// Adds up terms of the head with integers held in doubles. A fused multiply-add gives the exact low half of a
// product, so no residue is ever rounded. Where doubles are fast, this is five times quicker than 64-bit
// words.
#pragma once

#include <bit>
#include <cmath>

#include "kernels/bbp/series.hpp"

#ifdef __FAST_MATH__
#error "BBP's arithmetic needs IEEE rounding: build without -ffast-math"
#endif

// A CPU compiler makes vectors of the lanes only if their loop stays whole and holds no other loop.
#ifdef __CUDACC__
#define EACH_LANE for (int lane = 0; lane < Lanes; ++lane)
#define EACH_QUOTIENT UNROLL for (int j = 0; j < kQuotients; ++j)
#else
#define EACH_LANE _Pragma("GCC unroll 1") for (int lane = 0; lane < Lanes; ++lane)
#define EACH_QUOTIENT _Pragma("GCC unroll 7") for (int j = 0; j < kQuotients; ++j)
#endif

namespace pidigits::bbp {

// Adding this to a number within +-2^51 rounds it to an integer, which the low bits of the sum then hold.
inline constexpr double kRounder = 0x1.8p52;

// x - q m, where q is an integer next to x / m. For an integer x with |x / m| <= 2^50 the estimate x *
// inverse is off by at most 1/8, so the result is an integer within +-5m/8, and exact.
HOST_DEVICE double reduce(double x, double m, double inverse) {
  return std::fma(kRounder - std::fma(x, inverse, kRounder), m, x);
}

// x y mod m, within +-m, for |x y / m| < 2^50: the low half is at most 2^-53 |x y| < m/8.
HOST_DEVICE double multiply_mod(double x, double y, double m, double inverse) {
  const double high = x * y;
  return reduce(high, m, inverse) + std::fma(x, y, -high);
}

// Below 2^26, a residue's square fits a double, and so has no low half. Below 2^34 there is room to multiply
// it by 2^15, which serves four bits of the exponent at once.
inline constexpr int kShortModulusBits = 26;
inline constexpr int kMiddleModulusBits = 34;
inline constexpr int kLongModulusBits = 49;

// Takes `Lanes` neighbouring terms at a time, in loops that a CPU's compiler turns into vector instructions.
template <int Limbs, int Lanes = 1, int ModulusBits = kLongModulusBits>
class FloatAdder {
 public:
  static constexpr u64 kTermLimit = terms_under(ModulusBits);

  // Adds terms k to k + Lanes - 1 of 2^skipped pi, each quotient within one unit of the last limb.
  HOST_DEVICE void add(u64 skipped, u64 k) {
    Residues residues;
    raise(residues, skipped, k);
    divide(residues, k);
  }

  HOST_DEVICE Fraction<Limbs> sum() const {
    Fraction<Limbs> total{};
    for (int lane = 0; lane < Lanes; ++lane) {
      Fraction<Limbs> part{};
      UNROLL for (int i = 0; i < kDigits; ++i)
          part.deposit(digits_[i][lane], kDigitBits, (i + 1) * kDigitBits);
      total += part;
    }
    return total;
  }

 private:
  static constexpr int kBitsAtOnce = ModulusBits <= kMiddleModulusBits ? 4 : 1;
  static constexpr int kDigitBits = 48;
  static constexpr int kDigits = 64 * Limbs / kDigitBits;
  static_assert(kDigits * kDigitBits == 64 * Limbs && 64 * Limbs < 1000, "the last digit must not underflow");

  struct Residues {
    double x[kQuotients][Lanes], m[kQuotients][Lanes], inverse[kQuotients][Lanes];
  };

  // x = 2^exponent mod m, by squaring and doubling. The seven quotients share the exponent, and give the
  // processor seven independent chains.
  static HOST_DEVICE void raise(Residues& r, u64 skipped, u64 k) {
    // The exponent's leading bits need no squaring: 2^31 / m, and 2^63 / m from m = 2^14 on, suit `reduce`.
    const int spare = top_bit(static_cast<u64>(exponent(skipped, k))) + 1 - (k < 4096 ? 5 : 6);
    const int squarings = spare > 0 ? spare : 0;
    u64 bits[Lanes];  // those still to come, from the top
    double start[Lanes];
    double index[Lanes];
    EACH_LANE {
      const u64 e = exponent(skipped, k + lane);
      bits[lane] = e << 1 << (63 - squarings);
      start[lane] = power_of_two(e >> squarings);
      index[lane] = static_cast<double>(static_cast<i64>(k)) + lane;
    }
    EACH_QUOTIENT {
      EACH_LANE {
        r.m[j][lane] = quotient(j).slope * index[lane] + quotient(j).offset;
        r.inverse[j][lane] = 1 / r.m[j][lane];
        r.x[j][lane] = reduce(start[lane], r.m[j][lane], r.inverse[j][lane]);
      }
    }
    for (int left = squarings; left > 0;) {
      const int taken = (left - 1) % kBitsAtOnce + 1;
      left -= taken;
      for (int step = 1; step < taken; ++step) {
        EACH_LANE { square(r, lane, 1); }
      }
      EACH_LANE {
        square(r, lane, power_of_two(bits[lane] >> (64 - taken)));
        bits[lane] <<= taken;
      }
    }
  }

  static HOST_DEVICE double power_of_two(u64 e) { return std::bit_cast<double>((1023 + e) << 52); }

  static HOST_DEVICE void square(Residues& r, int lane, double factor) {
    EACH_QUOTIENT {
      const double x = r.x[j][lane], m = r.m[j][lane], inverse = r.inverse[j][lane];
      r.x[j][lane] = ModulusBits <= kShortModulusBits ? reduce(x * (factor * x), m, inverse)
                                                      : multiply_mod(x, factor * x, m, inverse);
    }
  }

  // Long division of +-2^shift x by m into signed digits. It is `reduce` again with an ever smaller rounder,
  // so every remainder is exact, and the last one is worth at most 5/8 of a unit.
  HOST_DEVICE void divide(Residues& r, u64 k) {
    EACH_QUOTIENT {
      const double weight = (quotient(j).negative ? -1 : 1) * (1 << quotient(j).shift);
      EACH_LANE { r.x[j][lane] = reduce(weight * r.x[j][lane], r.m[j][lane], r.inverse[j][lane]); }
    }
    double rounder = kRounder;
    UNROLL for (int i = 0; i < kDigits; ++i) {
      rounder /= u64{1} << kDigitBits;
      EACH_LANE {
        u64 digit = 0;
        EACH_QUOTIENT {
          const double rounded = std::fma(r.x[j][lane], r.inverse[j][lane], rounder);
          digit += std::bit_cast<u64>(rounded) - std::bit_cast<u64>(rounder);
          r.x[j][lane] = std::fma(rounder - rounded, r.m[j][lane], r.x[j][lane]);
        }
        digits_[i][lane] += (k + lane) % 2 == 0 ? digit : -digit;
      }
    }
    UNROLL for (int i = kDigits - 1; i >= 0; --i) {
      EACH_LANE {
        if (i > 0) digits_[i - 1][lane] += static_cast<i64>(digits_[i][lane]) >> kDigitBits;
        digits_[i][lane] &= (u64{1} << kDigitBits) - 1;
      }
    }
  }

  u64 digits_[kDigits][Lanes] = {};
};

}  // namespace pidigits::bbp

#undef EACH_LANE
#undef EACH_QUOTIENT
