#include "series/common_factors.hpp"

#include <gmp.h>

#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include "bigint/integer/natural.hpp"

namespace pidigits {
namespace {

// How often the prime divides n! (Legendre).
u64 in_factorial(u64 prime, u64 n) { return n < prime ? 0 : n / prime + in_factorial(prime, n / prime); }

std::span<const u32> slopes_of(const LinearFactors& factors) {
  return std::span(factors.slopes).first(factors.count);
}

u64 factors_holding(const LinearFactors& factors, u64 prime) {
  return std::ranges::count_if(slopes_of(factors), [&](u32 slope) { return slope % prime != 0; });
}

// c(l). Twos are left alone, since only an odd divisor has an inverse modulo a power of two.
u64 factors_holding(const Segment& segment, u64 prime) {
  if (prime == 2) return 0;
  return std::min(factors_holding(segment.r_factors, prime), factors_holding(segment.q_factors, prime));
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

std::vector<u64> list_factors(const Segment& segment, const Levels& levels, int level, u64 chunk_count) {
  Chunks chunks(chunk_count);
  for (const u64 prime : primes_up_to(levels.terms(level))) {
    u64 lost = 0;  // the prime's exponent in D, for each linear factor
    for (int below = 0; below < level; ++below) {
      lost += levels.dividing[below] ? in_factorial(prime, levels.terms(below)) : lost;
    }
    const u64 exponent = factors_holding(segment, prime) * (in_factorial(prime, levels.terms(level)) - lost);
    for (u64 i = 0; i < exponent; ++i) chunks.multiply_by(prime);
  }
  return chunks.finish();
}

}  // namespace

// That of (m!)^c for the most that c(l) can be, less what the primes in the slopes lack.
double log2_common_factor(const Segment& segment, u64 terms) {
  const auto most = static_cast<u64>(std::min(segment.r_factors.count, segment.q_factors.count));
  int sign = 0;  // lgamma itself would write to a global
  double bits = static_cast<double>(most) * lgamma_r(static_cast<double>(terms + 1), &sign) / std::log(2);
  const u32 largest_slope =
      std::max(std::ranges::max(segment.r_factors.slopes), std::ranges::max(segment.q_factors.slopes));
  for (const u64 prime : primes_up_to(largest_slope)) {
    const u64 lacking = (most - factors_holding(segment, prime)) * in_factorial(prime, terms);
    bits -= static_cast<double>(lacking) * std::log2(prime);
  }
  return std::max(bits, 0.0);
}

u64 zero_limbs_of_q(const Segment& segment, u64 terms) {
  const LinearFactors& factors = segment.q_factors;
  return (factors.twos * terms + factors_holding(factors, 2) * in_factorial(2, terms)) / kLimbBits;
}

LevelDivisor::LevelDivisor(Calculator& calculator, const Segment& segment, const Levels& levels, int level,
                           double bits)
    : bits_(bits) {
  const bool host_is_idle =
      calculator.settings().device.kind != DeviceKind::cpu && !calculator.is_rehearsal();
  chunks_ = std::async(host_is_idle ? std::launch::async | std::launch::deferred : std::launch::deferred,
                       list_factors, segment, levels, level, Chunks::count_for(bits));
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
