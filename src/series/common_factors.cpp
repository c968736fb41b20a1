#include "series/common_factors.hpp"

#include <gmp.h>

#include <cmath>
#include <utility>
#include <vector>

#include "bigint/integer/natural.hpp"

namespace pidigits {
namespace {

constexpr u64 kLinearFactors = 3;  // of p and of q, in which all have the slope 1

// How often the prime divides n! (Legendre).
u64 in_factorial(u64 prime, u64 n) { return n < prime ? 0 : n / prime + in_factorial(prime, n / prime); }

// c(l). Twos are left alone, since only an odd divisor has an inverse modulo a power of two.
u64 factors_holding(const Series& series, u64 prime) {
  if (prime == 2) return 0;
  return std::ranges::count_if(series.p, [&](const Linear& factor) { return factor.slope % prime != 0; });
}

// By the sieve of Eratosthenes, which holds the odd numbers.
std::vector<u64> primes_up_to(u64 most) {
  std::vector<u64> primes{2};
  std::vector<bool> composite(most / 2 + 1);
  for (u64 n = 3; n <= most; n += 2) {
    if (composite[n / 2]) continue;
    primes.push_back(n);
    for (u64 multiple = n * n; multiple <= most; multiple += 2 * n) composite[multiple / 2] = true;
  }
  return primes;
}

// Small factors, multiplied together on the host into chunks of a few limbs, for a product tree on the
// device.
class Chunks {
 public:
  static constexpr u64 kLimbs = 32;

  // Enough for factors of so many bits in all: a chunk is left only when its top limb is in use.
  static u64 count_for(double bits) { return static_cast<u64>(bits / bits_of(kLimbs - 1)) + 1; }

  explicit Chunks(u64 count) : limbs_(count * kLimbs) {
    for (u64 chunk = 0; chunk < count; ++chunk) limbs_[chunk * kLimbs] = 1;
  }

  void multiply_by(u64 factor) {
    if ((u128{word_} * factor) >> kLimbBits != 0) flush();
    word_ *= factor;
  }

  std::vector<u64> finish() {
    flush();
    return std::move(limbs_);
  }

 private:
  void flush() {
    if (used_ == kLimbs) {
      start_ += kLimbs;
      used_ = 1;
    }
    u64* chunk = &limbs_.at(start_);
    chunk[used_] = mpn_mul_1(chunk, chunk, static_cast<mp_size_t>(used_), std::exchange(word_, 1));
    if (chunk[used_] != 0) ++used_;
  }

  std::vector<u64> limbs_;
  u64 start_ = 0;  // of the chunk that is being filled
  u64 used_ = 1;
  u64 word_ = 1;  // factors that wait to go into it
};

std::vector<u64> list_factors(const Series& series, const Levels& levels, int level, u64 chunk_count) {
  Chunks chunks(chunk_count);
  for (const u64 prime : primes_up_to(levels.terms(level))) {
    u64 lost = 0;  // the prime's exponent in D, for each linear factor
    for (int below = 0; below < level; ++below) {
      lost += levels.dividing[below] ? in_factorial(prime, levels.terms(below)) : lost;
    }
    const u64 exponent = factors_holding(series, prime) * (in_factorial(prime, levels.terms(level)) - lost);
    for (u64 i = 0; i < exponent; ++i) chunks.multiply_by(prime);
  }
  return chunks.finish();
}

}  // namespace

// That of (m!)^3, less what the primes in the slopes lack.
double log2_common_factor(const Series& series, u64 terms) {
  int sign = 0;
  double bits = kLinearFactors * lgamma_r(static_cast<double>(terms + 1), &sign) / std::log(2);
  for (const u64 prime : primes_up_to(std::ranges::max(series.p, {}, &Linear::slope).slope)) {
    const u64 lacking = (kLinearFactors - factors_holding(series, prime)) * in_factorial(prime, terms);
    bits -= static_cast<double>(lacking) * std::log2(prime);
  }
  return bits;
}

u64 zero_limbs_of_q(const Series& series, u64 terms) {
  return (std::countr_zero(series.scale) * terms + kLinearFactors * in_factorial(2, terms)) / kLimbBits;
}

LevelDivisor::LevelDivisor(Calculator& calculator, const Series& series, const Levels& levels, int level,
                           double bits)
    : bits_(bits) {
  const bool host_is_idle =
      calculator.settings().device.kind != DeviceKind::cpu && !calculator.is_rehearsal();
  chunks_ = std::async(host_is_idle ? std::launch::async | std::launch::deferred : std::launch::deferred,
                       list_factors, series, levels, level, Chunks::count_for(bits));
}

Buffer LevelDivisor::multiply_out(Calculator& calculator) {
  Buffer chunks = calculator.allocate(Chunks::kLimbs, Chunks::count_for(bits_));
  if (!calculator.is_rehearsal())
    calculator.backend().upload({chunks.data, chunks.size * chunks.count}, chunks_.get().data());
  Buffer divisor = natural::product_of(calculator, std::move(chunks));
  divisor.keep(divisor.low(static_cast<u64>(bits_ / kLimbBits) + 1));
  return divisor;
}

}  // namespace pidigits
