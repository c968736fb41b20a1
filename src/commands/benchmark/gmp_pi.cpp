// pi = 426880 sqrt(10005) Q / T by binary splitting. It shares no code with the engine.
#include "commands/benchmark/gmp_pi.hpp"

#include <gmpxx.h>  // only its inline part, so there is no libgmpxx to link

#include <algorithm>
#include <bit>
#include <cmath>

#include "platform/threads.hpp"

namespace pidigits::bench {
namespace {

constexpr u64 kGuardDigits = 30;
constexpr double kDigitsPerTerm = 14.18;

// Q is kept without the factor 2^15 that each term has.
constexpr u64 kTwosPerTerm = 15;
constexpr u64 kOddFactor = u64{640320} * 640320 * 640320 / 24 >> kTwosPerTerm;

struct Sum {
  mpz_class p, q, t;
};

// Both at once for as long as `depth` lasts.
template <class First, class Second>
void fork(int depth, const First& first, const Second& second) {
  if (depth <= 0) {
    first();
    second();
    return;
  }
#pragma omp task shared(first)
  first();
  second();
#pragma omp taskwait
}

Sum term(u64 k) {
  Sum sum{6 * k - 5, k * k, 0};
  sum.p *= 2 * k - 1;
  sum.p *= 1 - 6 * static_cast<i64>(k);
  sum.q *= k;
  sum.q *= kOddFactor;
  sum.t = sum.p * (13591409 + 545140134 * k);
  return sum;
}

// Terms a to b - 1. Nothing uses the P of a range that ends the series.
Sum split(u64 a, u64 b, bool needs_p, int depth) {
  if (b - a == 1) return term(a);
  const u64 middle = (a + b) / 2;
  Sum left;
  Sum right;
  fork(
      depth, [&] { left = split(a, middle, true, depth - 1); },
      [&] { right = split(middle, b, needs_p, depth - 1); });
  fork(
      depth,
      [&] {
        fork(
            depth, [&] { left.t *= right.q; },
            [&] {
              if (needs_p) right.p *= left.p;
            });
      },
      [&] {
        fork(
            depth, [&] { left.q *= right.q; }, [&] { right.t *= left.p; });
      });
  left.t <<= kTwosPerTerm * (b - middle);
  left.t += right.t;
  left.p = std::move(right.p);
  return left;
}

// floor(2^bits Q / T) to within 2, from operands cut to that precision.
mpz_class ratio(u64 terms, u64 bits, Sum sum) {
  sum.q <<= kTwosPerTerm * terms;
  sum.t += sum.q * 13591409;  // the term k = 0
  const u64 length = mpz_sizeinbase(sum.q.get_mpz_t(), 2);
  const u64 excess = length - std::min(length, bits);
  return ((sum.q >> excess) << bits) / (sum.t >> excess);
}

mpz_class power(u64 base, u64 exponent) {
  mpz_class result;
  mpz_ui_pow_ui(result.get_mpz_t(), base, exponent);
  return result;
}

// Writes x into a field of `length` zeros.
void convert(const mpz_class& x, char* field, u64 length, int depth) {
  if (depth <= 0 || length < 1000) {
    const std::string text = x.get_str();
    std::copy(text.begin(), text.end(), field + length - text.size());
    return;
  }
  const u64 low_length = length / 2;  // 10^n = 5^n 2^n, and the twos cost only shifts
  mpz_class high = x >> low_length;
  mpz_class low = x - (high << low_length);
  mpz_class remainder;
  mpz_tdiv_qr(high.get_mpz_t(), remainder.get_mpz_t(), high.get_mpz_t(), power(5, low_length).get_mpz_t());
  low += remainder << low_length;
  fork(
      depth, [&] { convert(high, field, length - low_length, depth - 1); },
      [&] { convert(low, field + length - low_length, low_length, depth - 1); });
}

}  // namespace

std::string gmp_pi(u64 digits, int threads) {
  const u64 places = digits + kGuardDigits;
  const auto terms = static_cast<u64>(static_cast<double>(places) / kDigitsPerTerm) + 1;
  const auto bits = static_cast<u64>(static_cast<double>(places) * std::log2(10.0)) + 64;
  const auto halvings = static_cast<int>(std::bit_width(static_cast<unsigned>(threads - 1)));
  std::string text(1 + places, '0');
#pragma omp parallel num_threads(team_size(threads))
#pragma omp single
  {
    Sum sum = split(1, terms + 1, false, halvings + 3);  // more tasks than threads, as later terms cost more
    mpz_class quotient;
    mpz_class root;
    fork(
        halvings, [&] { quotient = ratio(terms, bits, std::move(sum)); },
        [&] { root = sqrt(power(5, 2 * places) * 10005 << 2 * places) * 426880; });
    convert(quotient * root >> bits, text.data(), text.size(), halvings);
  }
  text.resize(1 + digits);
  text.erase(0, 1);
  return text;
}

}  // namespace pidigits::bench
