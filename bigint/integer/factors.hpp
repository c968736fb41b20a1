// Long numbers that are known by their prime factors.
#pragma once

#include <vector>

#include "bigint/calculator.hpp"

namespace pidigits {

// The primes in [first, last), by the sieve of Eratosthenes.
std::vector<u64> primes_between(u64 first, u64 last);
inline std::vector<u64> primes_up_to(u64 max) { return primes_between(0, max + 1); }

// How often the prime divides n! (Legendre).
inline u64 in_factorial(u64 prime, u64 n) {
  return n < prime ? 0 : n / prime + in_factorial(prime, n / prime);
}

// Small factors, multiplied together on the host into chunks of a few limbs, for a product tree on the
// device.
class FactorChunks {
 public:
  static constexpr u64 kLimbs = 32;

  // Enough for factors of so many bits in all: a chunk is left only when its top limb is in use.
  static u64 count_for(double bits) { return static_cast<u64>(bits / bits_of(kLimbs - 1)) + 1; }

  void multiply_by(u64 factor) {
    if ((u128{word_} * factor) >> kLimbBits != 0) flush();
    word_ *= factor;
  }

  // The chunks one after another, with ones added up to `min_count`.
  std::vector<u64> finish(u64 min_count = 0);

 private:
  void flush();
  void begin_chunk();

  std::vector<u64> limbs_;
  u64 used_ = kLimbs;  // of the last chunk
  u64 word_ = 1;       // factors that wait to go into it
};

}  // namespace pidigits
