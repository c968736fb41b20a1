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
  u64 size(u64 most);
  Pattern pattern() { return kPatterns[between(0, std::size(kPatterns) - 1)]; }

  // Below B^size. `word_bits` is the width of the words that repeat just under half range.
  Mpz number(u64 size, Pattern pattern = Pattern::random, int word_bits = 16);

 private:
  std::mt19937_64 random_;
};

// The multipliers of the device under test.
std::vector<MultiplierChoice> multipliers();

// `memory` is in bytes beyond the back end's fixed needs; 0 is all that is free.
CalculatorSettings settings(MultiplierChoice multiplier = MultiplierChoice::automatic, u64 memory = 0,
                            int threads = 3);

// The numbers as a batch.
Buffer upload(Calculator& calculator, const std::vector<Mpz>& numbers, u64 size);

Mpz operator+(const Mpz& x, const Mpz& y);
Mpz operator-(const Mpz& x, const Mpz& y);
Mpz operator*(const Mpz& x, const Mpz& y);
Mpz shifted(const Mpz& x, i64 bits);  // rounded down
Mpz low_limbs(const Mpz& x, u64 size);
// Whether 0 <= x < 2^bits.
bool fits(const Mpz& x, u64 bits);

// With leading zeros up to `width`.
std::string text_of(const Mpz& x, int base, std::size_t width = 0);

}  // namespace pidigits::test

// A failure shows a number's length and its ends.
template <>
struct Catch::StringMaker<pidigits::Mpz> {
  static std::string convert(const pidigits::Mpz& x);
};
