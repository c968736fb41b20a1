// pi = 426880 sqrt(10005) Q / T by binary splitting. It shares no code with the engine.
#include "commands/benchmark/gmp_pi.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

#include "platform/parallel.hpp"

namespace pidigits::bench {
namespace {

constexpr u64 kGuardDigits = 30;
constexpr double kDigitsPerTerm = 14.18;

// Q is kept without the factor 2^15 that each term has.
constexpr u64 kTwosPerTerm = 15;
constexpr u64 kOddFactor = u64{640320} * 640320 * 640320 / 24 >> kTwosPerTerm;

struct Sum {
  mpz_class p, q, t;
  u64 terms = 1;
};

Sum term(u64 k) {
  static const mpz_class odd_factor = mpz_of(kOddFactor);
  Sum sum{gmp_count(6 * k - 5), odd_factor * gmp_count(k), mpz_of(13591409 + 545140134 * k)};
  sum.p *= gmp_count(2 * k - 1);
  sum.p *= gmp_count(6 * k - 1);
  sum.p = -sum.p;
  sum.q *= gmp_count(k);
  sum.q *= gmp_count(k);
  sum.t *= sum.p;
  return sum;
}

// The four products that merge two ranges are independent. Nothing uses the P of a range that ends the
// series.
constexpr int kProductsOfMerge = 4;
void multiply_for_merge(Sum& left, Sum& right, bool needs_p, u64 product) {
  if (product == 0) left.t *= right.q;
  if (product == 1) left.q *= right.q;
  if (product == 2) right.t *= left.p;
  if (product == 3 && needs_p) right.p *= left.p;
}

Sum finish_merge(Sum left, Sum right) {
  left.t <<= gmp_count(kTwosPerTerm * right.terms);
  left.t += right.t;
  left.p = std::move(right.p);
  left.terms += right.terms;
  return left;
}

// Terms a to b - 1.
Sum split(u64 a, u64 b, bool needs_p) {
  if (b - a == 1) return term(a);
  Sum left = split(a, (a + b) / 2, true);
  Sum right = split((a + b) / 2, b, needs_p);
  for (int product = 0; product < kProductsOfMerge; ++product)
    multiply_for_merge(left, right, needs_p, product);
  return finish_merge(std::move(left), std::move(right));
}

// The threads take whole ranges, and then the products of each level above them. There are more ranges than
// threads, as later terms cost more.
Sum sum_series(u64 terms, int threads) {
  std::vector<Sum> sums(std::min(8 * std::bit_ceil<u64>(threads), std::bit_floor(terms)));
  const auto start = [&](u64 range) { return 1 + terms * range / sums.size(); };
  parallel_for(threads, sums.size(),
               [&](u64 i, int /*worker*/) { sums[i] = split(start(i), start(i + 1), i + 1 < sums.size()); });
  while (sums.size() > 1) {
    std::vector<Sum> merged(sums.size() / 2);
    parallel_for(threads, kProductsOfMerge * merged.size(), [&](u64 task, int /*worker*/) {
      const u64 i = task / kProductsOfMerge;
      multiply_for_merge(sums[2 * i], sums[2 * i + 1], i + 1 < merged.size(), task % kProductsOfMerge);
    });
    parallel_for(threads, merged.size(), [&](u64 i, int /*worker*/) {
      merged[i] = finish_merge(std::move(sums[2 * i]), std::move(sums[2 * i + 1]));
    });
    sums = std::move(merged);
  }
  return std::move(sums.front());
}

// floor(2^bits Q / T) to within 2, from operands cut to that precision.
mpz_class ratio(u64 terms, u64 bits, Sum sum) {
  sum.q <<= gmp_count(kTwosPerTerm * terms);
  sum.t += sum.q * 13591409;  // the term k = 0
  const u64 length = mpz_sizeinbase(sum.q.get_mpz_t(), 2);
  const auto excess = gmp_count(length - std::min(length, bits));
  return ((sum.q >> excess) << gmp_count(bits)) / (sum.t >> excess);
}

mpz_class power(u32 base, u64 exponent) {
  mpz_class result;
  mpz_ui_pow_ui(result.get_mpz_t(), base, gmp_count(exponent));
  return result;
}

// A number, and how many digits it is to fill.
struct DigitField {
  mpz_class value;
  u64 length = 0;
};

void halve(const DigitField& whole, DigitField& high, DigitField& low) {
  low.length = whole.length / 2;  // 10^n = 5^n 2^n, and the twos cost only shifts
  high.length = whole.length - low.length;
  high.value = whole.value >> gmp_count(low.length);
  low.value = whole.value - (high.value << gmp_count(low.length));
  mpz_class remainder;
  mpz_tdiv_qr(high.value.get_mpz_t(), remainder.get_mpz_t(), high.value.get_mpz_t(),
              power(5, low.length).get_mpz_t());
  low.value += remainder << gmp_count(low.length);
}

// Halves the number until each thread has a part, which GMP converts.
std::string convert(DigitField whole, int threads) {
  std::vector<DigitField> parts;
  parts.push_back(std::move(whole));
  while (parts.size() < static_cast<u64>(threads) && parts.front().length >= 1000) {
    std::vector<DigitField> halves(2 * parts.size());
    parallel_for(threads, parts.size(),
                 [&](u64 i, int /*worker*/) { halve(parts[i], halves[2 * i], halves[2 * i + 1]); });
    parts = std::move(halves);
  }
  std::vector<std::string> texts(parts.size());
  parallel_for(threads, parts.size(), [&](u64 i, int /*worker*/) { texts[i] = parts[i].value.get_str(); });
  std::string text;
  for (u64 i = 0; i < parts.size(); ++i) text.append(parts[i].length - texts[i].size(), '0').append(texts[i]);
  return text;
}

}  // namespace

std::string gmp_pi(u64 digits, int threads) {
  const u64 places = digits + kGuardDigits;
  const auto terms = static_cast<u64>(static_cast<double>(places) / kDigitsPerTerm) + 1;
  const auto bits = static_cast<u64>(static_cast<double>(places) * std::log2(10.0)) + 64;
  Sum sum = sum_series(terms, threads);
  mpz_class quotient;
  mpz_class root;
  parallel_for(threads, 2, [&](u64 task, int /*worker*/) {
    if (task == 0) quotient = ratio(terms, bits, std::move(sum));
    if (task == 1) root = sqrt(power(5, 2 * places) * 10005 << gmp_count(2 * places)) * 426880;
  });
  std::string text = convert({quotient * root >> gmp_count(bits), 1 + places}, threads);
  text.resize(1 + digits);
  text.erase(0, 1);
  return text;
}

}  // namespace pidigits::bench
