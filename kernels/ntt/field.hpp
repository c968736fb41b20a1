// Arithmetic modulo five primes just below 2^31, with R = 2^32. A modular product takes three multiplications
// and no division: by Shoup's method where one factor is constant, and else by Montgomery's. Values are
// reduced lazily, so each function states the range that it takes and the range that it gives (Harvey,
// "Faster arithmetic for number-theoretic transforms", 2014).
#pragma once

#include <algorithm>

#include "platform/portable.hpp"

namespace pidigits::ntt {

// A constant factor w < p with floor(w R / p), which makes a product by it three multiplications (Shoup).
struct alignas(8) Twiddle {
  u32 value, quotient;
};

struct Field {
  u32 p;
  u32 inverse;  // 1/p mod R

  // [0, 2p) to [0, p).
  HOST_DEVICE u32 reduce(u32 x) const { return std::min(x, x - p); }

  // x w in [0, 2p), for any x.
  HOST_DEVICE u32 times(u32 x, Twiddle w) const { return x * w.value - multiply_high(x, w.quotient) * p; }

  // x / R in (0, 2p), for x < 2p R (Montgomery).
  HOST_DEVICE u32 divide_by_r(u64 x) const {
    return reduce(static_cast<u32>(x >> 32)) - multiply_high(static_cast<u32>(x) * inverse, p) + p;
  }

  // Takes p R off, where x has that much. As R < 3p, any x ends below 2p R; one below 2p R ends below p R.
  HOST_DEVICE u64 lower(u64 x) const {
    return u64{reduce(static_cast<u32>(x >> 32))} << 32 | static_cast<u32>(x);
  }

  // limb / R in (0, 2p).
  HOST_DEVICE u32 from_limb(u64 limb) const { return divide_by_r(lower(limb)); }

  // (x . y) / R in [0, p), for x < 2^31 and y < p. Two terms are below p R, so the sum stays below 2p R.
  template <int kTerms>
  HOST_DEVICE u32 dot(const u32* x, const u32* y) const {
    u64 sum = 0;
    UNROLL
    for (int i = 0; i < kTerms; ++i) sum = (i >= 4 && i % 2 == 0 ? lower(sum) : sum) + u64{x[i]} * y[i];
    return reduce(divide_by_r(sum));
  }

  // The twiddle w, from w R mod p in (0, p): w R = quotient p + that, which fixes both halves.
  HOST_DEVICE Twiddle twiddle(u32 w_times_r) const {
    const u32 quotient = 0 - w_times_r * inverse;
    return {multiply_high(quotient, p) + 1, quotient};
  }

  // The slow, plain operations, for tables and constants.
  HOST_DEVICE constexpr u32 multiply(u64 x, u64 y) const { return static_cast<u32>(x * y % p); }
  HOST_DEVICE constexpr u32 times_r(u32 x) const { return multiply(x, u64{1} << 32); }
  HOST_DEVICE constexpr u32 power(u32 x, u64 exponent) const {
    u32 result = 1;
    for (; exponent != 0; exponent /= 2, x = multiply(x, x)) {
      if (exponent % 2 != 0) result = multiply(result, x);
    }
    return result;
  }
  HOST_DEVICE constexpr u32 invert(u32 x) const { return power(x, p - 2); }
};

inline constexpr int kPrimes = 5;
// Every prime is 1 mod 2^24, so it has the roots of unity for that many radix-2 stages.
inline constexpr int kMaxStages = 24;
// The primes' product is 2^154.3, and a product of two limbs is below 2^128. So a column may sum this many.
inline constexpr u64 kMaxColumnTerms = 82'000'000;

HOST_DEVICE constexpr Field field(int prime) {
  const u32 multiple = prime == 0 ? 127 : prime == 1 ? 126 : prime == 2 ? 120 : prime == 3 ? 108 : 102;
  const u32 p = (multiple << kMaxStages) + 1;
  return {p, 2 - p};  // (1 + m)(1 - m) = 1 mod R where 2^16 divides m
}

}  // namespace pidigits::ntt
