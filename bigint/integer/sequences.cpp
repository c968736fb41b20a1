#include "bigint/integer/sequences.hpp"

#include <bit>
#include <cmath>
#include <numbers>

#include "bigint/integer/factors.hpp"
#include "bigint/integer/fixed.hpp"
#include "bigint/integer/natural.hpp"
#include "platform/parallel.hpp"

namespace pidigits::natural {
namespace {

constexpr u64 kSievedAtOnce = 1 << 19;  // numbers, whose flags fit a core's second-level cache

using ExponentOf = std::function<u64(u64 prime)>;  // at most n, in a product of primes up to n

// Element b holds the odd primes of a range whose exponent has bit b, as FactorChunks.
using ChunksByBit = std::vector<std::vector<u64>>;

ChunksByBit sort_primes(u64 first, u64 last, u64 n, const ExponentOf& exponent_of) {
  std::vector<FactorChunks> chunks(std::bit_width(n));
  for (const u64 prime : primes_between(std::max<u64>(first, 3), last)) {
    for (u64 exponent = exponent_of(prime); exponent != 0; exponent &= exponent - 1)
      chunks[std::countr_zero(exponent)].multiply_by(prime);
  }
  ChunksByBit limbs;
  for (FactorChunks& of_bit : chunks) limbs.push_back(of_bit.finish());
  return limbs;
}

Buffer trimmed(Calculator& calculator, Buffer x) {
  x.keep(x.low(ceil_div(calculator.backend().bit_length(x), kLimbBits)));
  return x;
}

Buffer multiply_primes(Calculator& calculator, const std::vector<ChunksByBit>& ranges, std::size_t bit) {
  std::vector<u64> limbs;
  for (const ChunksByBit& range : ranges) limbs.insert(limbs.end(), range[bit].begin(), range[bit].end());
  if (limbs.empty()) return fixed::constant(calculator, 1, 1);
  Buffer chunks = calculator.allocate(FactorChunks::kLimbs, limbs.size() / FactorChunks::kLimbs);
  calculator.backend().upload({chunks.data, limbs.size()}, limbs.data());
  return trimmed(calculator, product_of(calculator, std::move(chunks)));
}

// With P(b) for the product of the odd primes whose exponent has bit b, the odd part is
// P(0) (P(1) (P(2) ...)^2)^2. Nearly all the work is then in the last few products (Schönhage, Grotefeld and
// Vetter, "Fast Algorithms").
Buffer from_prime_powers(Calculator& calculator, u64 n, const ExponentOf& exponent_of) {
  std::vector<ChunksByBit> ranges(n / kSievedAtOnce + 1);
  parallel_for(calculator.settings().threads, ranges.size(), [&](u64 i, int /*worker*/) {
    ranges[i] = sort_primes(i * kSievedAtOnce, std::min((i + 1) * kSievedAtOnce, n + 1), n, exponent_of);
  });
  Buffer odd = fixed::constant(calculator, 1, 1);
  for (std::size_t bit = std::bit_width(n); bit-- > 0;) {
    const Buffer primes = multiply_primes(calculator, ranges, bit);
    odd = multiply(calculator, odd, odd);
    odd = trimmed(calculator, multiply(calculator, odd, primes));
  }
  return shift(calculator, odd, static_cast<i64>(exponent_of(2)));
}

u64 fibonacci_size(u64 n) { return static_cast<u64>(fibonacci_bits(n) / kLimbBits) + 1; }

// F(n) and F(n - 1).
struct Neighbours {
  Buffer current, before;
};

// F(2k + 1) = 4 F(k)^2 - F(k - 1)^2 + 2 (-1)^k,  F(2k - 1) = F(k)^2 + F(k - 1)^2, and F(2k) is the
// difference.
Neighbours fibonacci_neighbours(Calculator& calculator, u64 n) {
  if (n == 0) return {fixed::constant(calculator, 0, 1), fixed::constant(calculator, 1, 1)};
  const u64 k = n / 2;
  Neighbours squares = fibonacci_neighbours(calculator, k);
  squares.current = multiply(calculator, squares.current, squares.current);
  squares.before = multiply(calculator, squares.before, squares.before);
  Buffer above = calculator.allocate(fibonacci_size(2 * k + 1));
  Buffer below = calculator.allocate(above.size);
  calculator.combine({above, {squares.current, 4}, {squares.before, -1}, k % 2 == 0 ? 2 : -2});
  calculator.combine({below, {squares.current}, {squares.before}});
  calculator.combine({n % 2 == 0 ? above : below, {above}, {below, -1}});
  return {std::move(above), std::move(below)};
}

}  // namespace

// Stirling's series, cut after a positive term. std::lgamma would write to a global.
double log2_factorial(u64 n) {
  if (n < 2) return 0;
  const auto x = static_cast<double>(n);
  const double tail = (1 / 12.0 - (1 / 360.0 - 1 / (1260 * x * x)) / (x * x)) / x;
  return (x * std::log(x) - x + std::log(2 * std::numbers::pi * x) / 2 + tail) / std::numbers::ln2;
}

double factorial_bits(u64 n) { return log2_factorial(n) * (1 + 1e-12) + 2; }

double fibonacci_bits(u64 n) { return static_cast<double>(n) * std::log2(std::numbers::phi) + 1; }

Buffer factorial(Calculator& calculator, u64 n) {
  return from_prime_powers(calculator, n, [n](u64 prime) { return in_factorial(prime, n); });
}

Buffer binomial(Calculator& calculator, u64 n, u64 k) {
  return from_prime_powers(calculator, n, [n, k](u64 prime) {
    return in_factorial(prime, n) - in_factorial(prime, k) - in_factorial(prime, n - k);
  });
}

// The last step wants one number, and takes one product:
// F(2k) = F(k) (F(k) + 2 F(k - 1)),  F(2k + 1) = (2 F(k) + F(k - 1)) (2 F(k) - F(k - 1)) + 2 (-1)^k.
Buffer fibonacci(Calculator& calculator, u64 n) {
  if (n < 2) return fixed::constant(calculator, n, 1);
  const u64 k = n / 2;
  const bool odd = n % 2 != 0;
  Neighbours half = fibonacci_neighbours(calculator, k);
  const Buffer x = calculator.allocate(fibonacci_size(k + 3));
  const Buffer y = calculator.allocate(x.size);
  calculator.combine({x, {half.current, odd ? 2 : 1}, {half.before, odd ? 1 : 2}});
  calculator.combine({y, {half.current, odd ? 2 : 1}, {half.before, odd ? -1 : 0}});
  half = {};
  Buffer product = multiply(calculator, x, y);
  if (odd) calculator.combine({product, {product}, {}, k % 2 == 0 ? 2 : -2});
  return product;
}

}  // namespace pidigits::natural
