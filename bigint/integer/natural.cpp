#include "bigint/integer/natural.hpp"

#include <cmath>

#include "bigint/integer/fixed.hpp"
#include "bigint/integer/mpz.hpp"
#include "platform/error.hpp"

namespace pidigits::natural {
namespace {

// An estimate carries so many limbs below its units, and is lowered by kMargin ulps: more than Newton's
// error, and far less than 1. Its integer part is then the answer or one less.
constexpr u64 kSpareLimbs = 2;
constexpr i64 kMargin = i64{1} << 42;

u64 limbs_for(u64 bits) { return ceil_div(bits, kLimbBits); }

// x 2^-exponent as a fixed-point number, with all its bits.
Buffer as_fixed(Calculator& calculator, const Limbs& x, u64 exponent) {
  Buffer out = calculator.allocate(limbs_for(exponent) + 1);
  calculator.combine({out, {x, 1, bits_of(out.size - 1) - static_cast<i64>(exponent)}});
  return out;
}

// The size of a fixed-point estimate that is to be scaled by 2^exponent.
u64 estimate_size(u64 exponent) { return std::max(limbs_for(exponent) + 1 + kSpareLimbs, fixed::kMinSize); }

// floor(estimate 2^exponent) for an estimate of at least 1/4, after the margin.
Buffer integer_below(Calculator& calculator, const Limbs& estimate, u64 exponent) {
  calculator.combine({estimate, {estimate}, {}, -kMargin});
  Buffer out = calculator.allocate(limbs_for(exponent + 2));
  calculator.combine({out, {estimate, 1, static_cast<i64>(exponent) - bits_of(estimate.size - 1)}});
  return out;
}

}  // namespace

Buffer add(Calculator& calculator, const Limbs& x, const Limbs& y) {
  Buffer out = calculator.allocate(std::max(x.size, y.size) + 1, std::max(x.count, y.count));
  calculator.combine({out, {x}, {y}});
  return out;
}

Buffer subtract(Calculator& calculator, const Limbs& x, const Limbs& y) {
  Buffer out = calculator.allocate(x.size, std::max(x.count, y.count));
  calculator.combine({out, {x}, {y, -1}});
  return out;
}

Buffer shift(Calculator& calculator, const Limbs& x, i64 bits) {
  Buffer out = calculator.allocate(limbs_for(std::max<i64>(bits_of(x.size) + bits, 0)), x.count);
  calculator.combine({out, {x, 1, bits}});
  return out;
}

Buffer multiply(Calculator& calculator, const Limbs& x, const Limbs& y) {
  Buffer out = calculator.allocate(x.size + y.size, std::max(x.count, y.count));
  calculator.multiply({{out, {{x, y}}}});
  return out;
}

std::strong_ordering compare(Calculator& calculator, const Limbs& x, const Limbs& y) {
  const Buffer difference = calculator.allocate(std::max(x.size, y.size) + 1);
  calculator.combine({difference, {x}, {y, -1}});
  const u64 bits = calculator.backend().bit_length(difference);
  if (bits == 0) return std::strong_ordering::equal;
  return limbs_for(bits) == difference.size ? std::strong_ordering::less : std::strong_ordering::greater;
}

Buffer power(Calculator& calculator, u64 base, u64 exponent) {
  if (exponent == 0) return fixed::constant(calculator, 1, 1);
  const Buffer root = power(calculator, base, exponent / 2);
  Buffer out =
      calculator.allocate(limbs_for(static_cast<u64>(static_cast<double>(exponent) * std::log2(base)) + 2));
  calculator.multiply({{out, {{root, root}}}});
  if (exponent % 2 != 0) calculator.combine({out, {out, static_cast<i64>(base)}});
  return out;
}

// A number without a partner is paired with 1.
Buffer product_of(Calculator& calculator, Buffer factors) {
  while (factors.count > 1) {
    const u64 pairs = factors.count / 2;
    Buffer products = calculator.allocate(2 * factors.size, factors.count - pairs);
    calculator.multiply({{products.items(0, pairs), {{factors.evens().items(0, pairs), factors.odds()}}}});
    if (factors.count % 2 != 0) calculator.combine({products.items(pairs, 1), {factors.items(2 * pairs, 1)}});
    factors = std::move(products);
  }
  return factors;
}

// Newton's step doubles the limbs that are right: where x r = 1 + e B^h, r becomes r - r e B^h.
void invert_odd(Calculator& calculator, const Limbs& inverse, const Limbs& x) {
  constexpr u64 kSeedSize = 64;
  if (inverse.size <= kSeedSize) {
    require_room_for_gmp(16 * inverse.size);
    const mpz_class modulus = mpz_class(1) << gmp_count(bits_of(inverse.size));
    const mpz_class seed = gmp_result(mpz_invert, to_mpz(calculator, x.low(inverse.size)), modulus);
    return calculator.combine({inverse, {from_mpz(calculator, seed, inverse.size)}});
  }
  const Limbs known = inverse.low(ceil_div(inverse.size, 2));
  const Limbs rest = inverse.from(known.size);
  invert_odd(calculator, known, x);
  const Buffer product = calculator.allocate(inverse.size);
  calculator.multiply({{product, {{x, known}}}});
  calculator.multiply({{rest, {{known, product.from(known.size)}}}});
  calculator.combine({rest, {rest, -1}});
}

Division divide(Calculator& calculator, const Limbs& x, const Limbs& d) {
  const u64 x_bits = calculator.backend().bit_length(x);
  const u64 d_bits = calculator.backend().bit_length(d);
  if (d_bits == 0) throw InputError("division by zero");
  if (x_bits < d_bits) return {calculator.allocate(0), shift(calculator, x, 0)};
  const u64 exponent = x_bits - d_bits;
  Buffer quotient = integer_below(calculator,
                                  fixed::divide(calculator, as_fixed(calculator, x, x_bits),
                                                as_fixed(calculator, d, d_bits), estimate_size(exponent)),
                                  exponent);
  Buffer remainder = calculator.allocate(limbs_for(d_bits + 1));
  calculator.multiply({{remainder, {{quotient, d}}}});
  calculator.combine({remainder, {x}, {remainder, -1}});
  if (std::is_gteq(compare(calculator, remainder, d))) {
    calculator.combine({remainder, {remainder}, {d, -1}});
    calculator.combine({quotient, {quotient}, {}, 1});
  }
  return {std::move(quotient), std::move(remainder)};
}

Division divide(Calculator& calculator, const Limbs& x, u64 d) {
  Division result{calculator.allocate(x.size), calculator.allocate(1)};
  const LimbDivision division{result.quotient, result.remainder, x, d};
  calculator.backend().divide_by_limb(division, calculator.allocate(division.scratch()));
  return result;
}

Buffer square_root(Calculator& calculator, const Limbs& x) {
  const u64 exponent = ceil_div(calculator.backend().bit_length(x), 2);
  if (exponent == 0) return calculator.allocate(0);
  Buffer root = integer_below(
      calculator,
      fixed::square_root(calculator, as_fixed(calculator, x, 2 * exponent), estimate_size(exponent)),
      exponent);
  calculator.combine({root, {root}, {}, 1});
  if (std::is_gt(compare(calculator, multiply(calculator, root, root), x)))
    calculator.combine({root, {root}, {}, -1});
  return root;
}

Buffer decimal_fraction(Calculator& calculator, const Limbs& x, u64 digits) {
  const u64 bits = calculator.backend().bit_length(x);
  const Buffer odd = calculator.allocate(limbs_for(bits + 1));
  calculator.combine({odd, {x, 2}, {}, 1});
  const Buffer five_power = power(calculator, 5, digits);
  const u64 five_bits = calculator.backend().bit_length(five_power);
  Buffer fraction =
      fixed::divide(calculator, as_fixed(calculator, odd, five_bits + digits + 1),
                    as_fixed(calculator, five_power, five_bits), estimate_size(five_bits + digits));
  fraction.keep(fraction.low(fraction.size - 1));
  return fraction;
}

}  // namespace pidigits::natural
