#include "series/common_factors.hpp"

#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include "bigint/integer/factors.hpp"
#include "bigint/integer/natural.hpp"
#include "bigint/integer/sequences.hpp"

namespace pidigits {
namespace {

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

std::vector<u64> list_factors(const Segment& segment, const Levels& levels, int level, u64 chunk_count) {
  FactorChunks chunks;
  for (const u64 prime : primes_up_to(levels.terms(level))) {
    u64 lost = 0;  // the prime's exponent in D, for each linear factor
    for (int below = 0; below < level; ++below) {
      lost += levels.dividing[below] ? in_factorial(prime, levels.terms(below)) : lost;
    }
    const u64 exponent = factors_holding(segment, prime) * (in_factorial(prime, levels.terms(level)) - lost);
    for (u64 i = 0; i < exponent; ++i) chunks.multiply_by(prime);
  }
  return chunks.finish(chunk_count);
}

}  // namespace

// That of (m!)^c for the most that c(l) can be, less what the primes in the slopes lack.
double log2_common_factor(const Segment& segment, u64 terms) {
  const auto maximum = static_cast<u64>(std::min(segment.r_factors.count, segment.q_factors.count));
  double bits = static_cast<double>(maximum) * natural::log2_factorial(terms);
  const u32 largest_slope =
      std::max(std::ranges::max(segment.r_factors.slopes), std::ranges::max(segment.q_factors.slopes));
  for (const u64 prime : primes_up_to(std::max(largest_slope, 2U))) {
    const u64 lacking = (maximum - factors_holding(segment, prime)) * in_factorial(prime, terms);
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
  constexpr u64 kMinTermsAside = 1 << 13;  // fewer take less time than a thread does to start
  const bool host_is_idle = calculator.settings().device.kind != DeviceKind::cpu && !calculator.is_dry_run();
  chunks_ = std::async(host_is_idle && levels.terms(level) >= kMinTermsAside
                           ? std::launch::async | std::launch::deferred
                           : std::launch::deferred,
                       list_factors, segment, levels, level, FactorChunks::count_for(bits));
}

Buffer LevelDivisor::multiply_out(Calculator& calculator) {
  Buffer chunks = calculator.allocate(FactorChunks::kLimbs, FactorChunks::count_for(bits_));
  if (!calculator.is_dry_run())
    calculator.backend().upload({chunks.data, chunks.size * chunks.count}, chunks_.get().data());
  Buffer divisor = natural::product_of(calculator, std::move(chunks));
  divisor.keep(divisor.low(static_cast<u64>(bits_ / kLimbBits) + 1));
  return divisor;
}

}  // namespace pidigits
