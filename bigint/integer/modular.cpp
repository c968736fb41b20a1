#include "bigint/integer/modular.hpp"

#include "bigint/integer/fixed.hpp"
#include "kernels/limbs/gmp_words.hpp"

namespace pidigits::natural {
namespace {

// A window of w bits takes 2^(w - 1) products for its table, and one for every w + 1 bits of the exponent.
u64 window_bits(u64 exponent_bits, u64 max_entries) {
  const auto products = [&](u64 w) { return (u64{1} << (w - 1)) + exponent_bits / (w + 1); };
  u64 w = 1;
  while (products(w + 1) < products(w) && u64{1} << w <= max_entries) ++w;
  return w;
}

}  // namespace

// The low limb gives c. A power of two is the one number that is longer than the one before it.
std::optional<Barrett::NearPowerOfTwo> Barrett::form_of(Calculator& calculator, const Limbs& m) {
  constexpr u64 kMinSize = 8;
  constexpr i64 kLimit = i64{1} << 61;
  if (m.size < kMinSize) return std::nullopt;
  const auto c = static_cast<i64>(0 - download(calculator, m.low(1)).front());
  if (c <= -kLimit || c >= kLimit) return std::nullopt;
  const Buffer sum = calculator.allocate(m.size + 1);
  const auto length_with = [&](i64 addend) {
    calculator.combine({sum, {m}, {}, addend});
    return static_cast<i64>(calculator.backend().bit_length(sum));
  };
  const i64 n = length_with(c - 1);
  return length_with(c) > n ? std::optional(NearPowerOfTwo{n, c}) : std::nullopt;
}

Barrett::Barrett(Calculator& calculator, const Limbs& m) : m_(m), form_(form_of(calculator, m)) {
  if (form_) return;
  const Buffer exact =
      natural::divide(calculator, fixed::constant(calculator, 1, dividend_size() + 2), m).quotient;
  reciprocal_ = calculator.allocate(m.size + 4);
  calculator.combine({reciprocal_, {exact}});
  calculator.memory().detach(reciprocal_);
}

// x / m = x / 2^n + c x / 2^2n + a term far below 1/B. With one limb after the point, the two truncations
// take off less than (1 + |c|) / B. For a tiny x and c < 0 the quotient is -1, which serves as well modulo
// B^size.
Division Barrett::divide_by_shifts(Calculator& calculator, const Limbs& x) const {
  const auto [n, c] = *form_;
  Buffer quotient = calculator.allocate(m_.size + 3);
  calculator.combine({quotient, {x, 1, kLimbBits - n}, {x, c, kLimbBits - 2 * n}, std::min<i64>(c, 0)});
  quotient.keep(quotient.from(1));
  Buffer remainder = calculator.allocate(m_.size + 1);
  calculator.combine({remainder, {x}, {quotient, c}});
  const Limbs top = remainder.from(n / kLimbBits);
  calculator.combine({top, {top}, {quotient, -1, n % kLimbBits}});
  return {std::move(quotient), std::move(remainder)};
}

// The estimate is short by under 1/B for the reciprocal's truncation, as much for the limbs of x that it
// leaves out, and 1/256 for the product's missing carry.
Division Barrett::divide_roughly(Calculator& calculator, const Limbs& x) {
  if (form_) return divide_by_shifts(calculator, x);
  const Limbs leading = x.top(m_.size + 3);
  Buffer quotient = calculator.allocate(m_.size + 2 + kCarryLimbs);
  calculator.multiply({quotient, {{leading, reciprocal_}}, static_cast<i64>(leading.size + 1 - kCarryLimbs)},
                      of_reciprocal_);
  quotient.keep(quotient.from(kCarryLimbs));
  Buffer remainder = calculator.allocate(m_.size + 1);
  calculator.multiply({remainder, {{quotient.low(remainder.size), m_}}}, of_m_);
  calculator.combine({remainder, {x}, {remainder, -1}});
  return {std::move(quotient), std::move(remainder)};
}

// m is taken off, and added again times the sign bit of the difference: the host never learns which case
// held.
Division Barrett::divide(Calculator& calculator, const Limbs& x) {
  const Buffer padded = calculator.allocate(dividend_size());
  calculator.combine({padded, {x}});
  Division result = divide_roughly(calculator, padded);
  auto& [quotient, remainder] = result;
  calculator.combine({remainder, {remainder}, {m_, -1}});
  const Buffer went_negative = calculator.allocate(1);
  calculator.combine({went_negative, {remainder.top(1), 1, 1 - kLimbBits}});
  calculator.combine({remainder, {remainder}, {natural::multiply(calculator, m_, went_negative)}});
  calculator.combine({quotient, {quotient}, {went_negative, -1}, 1});
  remainder.keep(remainder.low(m_.size));
  return result;
}

Buffer Barrett::multiply(Calculator& calculator, const Limbs& x, const Limbs& y, const Limbs& addend) {
  const Buffer product = calculator.allocate(dividend_size());
  calculator.multiply({{product, {{x, y}}}});
  if (addend.size != 0) calculator.combine({product, {product}, {addend}});
  return divide_roughly(calculator, product).remainder;
}

// Left to right, by sliding windows: each begins and ends with a one, so the table holds odd powers alone.
Buffer Barrett::power(Calculator& calculator, const Limbs& base, const mpz_class& exponent) {
  u64 bits_left = mpz_sizeinbase(exponent.get_mpz_t(), 2);
  const u64 max_bits = window_bits(bits_left, calculator.memory().device_arena().room() / (4 * m_.size));
  std::vector<Buffer> odd_powers;
  odd_powers.push_back(shift(calculator, base, 0));
  const Buffer square = max_bits > 1 ? multiply(calculator, base, base) : Buffer{};
  while (odd_powers.size() < u64{1} << (max_bits - 1))
    odd_powers.push_back(multiply(calculator, odd_powers.back(), square));

  Buffer result;
  while (bits_left != 0) {
    const bool is_first = result.size == 0;
    const bool opens_window = mpz_tstbit(exponent.get_mpz_t(), gmp_count(bits_left - 1)) != 0;
    const u64 end =
        opens_window ? mpz_scan1(exponent.get_mpz_t(), gmp_count(bits_left - std::min(bits_left, max_bits)))
                     : bits_left - 1;
    u64 window = 0;
    while (bits_left > end) {
      window = 2 * window + mpz_tstbit(exponent.get_mpz_t(), gmp_count(--bits_left));
      if (!is_first) result = multiply(calculator, result, result);
    }
    if (window == 0) continue;
    const Limbs factor = odd_powers[window / 2];
    result = is_first ? shift(calculator, factor, 0) : multiply(calculator, result, factor);
  }
  return divide(calculator, result).remainder;
}

}  // namespace pidigits::natural
