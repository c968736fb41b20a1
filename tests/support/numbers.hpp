// Seeded operands, easy and hard, and the back ends to try them on.
#pragma once

#include <random>

#include "bigint/integer/mpz.hpp"
#include "support/test.hpp"

namespace pidigits::test {

enum class Pattern { random, all_ones, single_bit, zero, long_runs, under_half_range };
inline constexpr Pattern kPatterns[] = {Pattern::random, Pattern::all_ones,  Pattern::single_bit,
                                        Pattern::zero,   Pattern::long_runs, Pattern::under_half_range};

class Numbers {
 public:
  explicit Numbers(u64 seed) : random_(seed) {}

  // In [low, high].
  u64 between(u64 low, u64 high) { return low + random_() % (high - low + 1); }
  // In [1, most], each order of magnitude as likely as another.
  u64 size(u64 maximum);
  Pattern pattern() { return kPatterns[between(0, std::size(kPatterns) - 1)]; }

  // Below B^size. `word_bits` is the width of the words that repeat just under half range.
  mpz_class number(u64 size, Pattern pattern = Pattern::random, int word_bits = 16);

 private:
  std::mt19937_64 random_;
};

// The multipliers of the device under test.
std::vector<MultiplierChoice> multipliers();

// `memory` is in bytes beyond the back end's fixed needs; 0 is all that is free.
CalculatorSettings settings(MultiplierChoice multiplier = MultiplierChoice::automatic, u64 memory = 0,
                            int threads = 3);

// The numbers as a batch.
Buffer upload(Calculator& calculator, const std::vector<mpz_class>& numbers, u64 size);

mpz_class shifted(const mpz_class& x, i64 bits);  // rounded down
mpz_class low_limbs(const mpz_class& x, u64 size);
// Whether 0 <= x < 2^bits.
bool fits(const mpz_class& x, u64 bits);

// With leading zeros up to `width`.
std::string text_of(const mpz_class& x, int base, std::size_t width = 0);

std::string length_and_ends(const mpz_class& x);

}  // namespace pidigits::test

// A failure shows the length and the ends of an mpz_class, or of an expression that gives one.
template <class Expression>
struct Catch::StringMaker<__gmp_expr<mpz_t, Expression>> {
  static std::string convert(const mpz_class& x) { return pidigits::test::length_and_ends(x); }
};
