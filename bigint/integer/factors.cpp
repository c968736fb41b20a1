#include "bigint/integer/factors.hpp"

#include <cmath>
#include <utility>

#include "kernels/limbs/gmp_words.hpp"

namespace pidigits {

std::vector<u64> primes_between(u64 first, u64 last) {
  std::vector<u64> primes;
  if (first <= 2 && last > 2) primes.push_back(2);
  first = std::max<u64>(first, 3) | 1;
  if (first >= last) return primes;
  std::vector<unsigned char> is_prime(ceil_div(last - first, 2), 1);  // of first, first + 2, ...
  for (const u64 prime : primes_between(3, static_cast<u64>(std::sqrt(last)) + 1)) {
    const u64 odd_multiple = std::max(prime, ceil_div(first, prime) | 1) * prime;
    for (u64 i = (odd_multiple - first) / 2; i < is_prime.size(); i += prime) is_prime[i] = 0;
  }
  // Without a branch, which could not be predicted.
  std::size_t count = primes.size();
  primes.resize(count + std::ranges::count(is_prime, 1) + 1);
  for (u64 i = 0; i < is_prime.size(); count += is_prime[i++]) primes[count] = first + 2 * i;
  primes.pop_back();
  return primes;
}

std::vector<u64> FactorChunks::finish(u64 min_count) {
  if (word_ != 1) flush();
  while (limbs_.size() < min_count * kLimbs) begin_chunk();
  return std::move(limbs_);
}

void FactorChunks::flush() {
  if (used_ == kLimbs) begin_chunk();
  u64* chunk = &limbs_[limbs_.size() - kLimbs];
  chunk[used_] = mpn_mul_1(chunk, chunk, gmp_size(used_), std::exchange(word_, 1));
  if (chunk[used_] != 0) ++used_;
}

void FactorChunks::begin_chunk() {
  limbs_.push_back(1);
  limbs_.resize(limbs_.size() + kLimbs - 1);
  used_ = 1;
}

}  // namespace pidigits
