#include "bigint/integer/natural.hpp"

#include <cmath>

#include "bigint/radix/digits.hpp"
#include "bigint/real/fixed.hpp"
#include "platform/error.hpp"

namespace pidigits::natural {
namespace {

// An estimate carries so many limbs below its units, and is lowered by kMargin ulps: more than Newton's
// error, and far less than 1. Its integer part is then the answer or one less.
constexpr u64 kSpareLimbs = 2;
constexpr i64 kMargin = i64{1} << 42;

u64 limbs_for(u64 bits) { return ceil_div(bits, kLimbBits); }

// x 2^-exponent as a fixed-point number, with all its bits.
Buffer as_fixed(Backend& backend, const Limbs& x, u64 exponent) {
  Buffer out = backend.allocate(limbs_for(exponent) + 1);
  backend.combine({out, {x, 1, bits_of(out.size - 1) - static_cast<i64>(exponent)}});
  return out;
}

// The size of a fixed-point estimate that is to be scaled by 2^exponent.
u64 estimate_size(u64 exponent) { return std::max(limbs_for(exponent) + 1 + kSpareLimbs, fixed::kLeastSize); }

// floor(estimate 2^exponent) for an estimate of at least 1/4, after the margin.
Buffer integer_below(Backend& backend, const Limbs& estimate, u64 exponent) {
  backend.combine({estimate, {estimate}, {}, -kMargin});
  Buffer out = backend.allocate(limbs_for(exponent + 2));
  backend.combine({out, {estimate, 1, static_cast<i64>(exponent) - bits_of(estimate.size - 1)}});
  return out;
}

}  // namespace

Buffer add(Backend& backend, const Limbs& x, const Limbs& y) {
  Buffer out = backend.allocate(std::max(x.size, y.size) + 1, std::max(x.count, y.count));
  backend.combine({out, {x}, {y}});
  return out;
}

Buffer subtract(Backend& backend, const Limbs& x, const Limbs& y) {
  Buffer out = backend.allocate(x.size, std::max(x.count, y.count));
  backend.combine({out, {x}, {y, -1}});
  return out;
}

Buffer shift(Backend& backend, const Limbs& x, i64 bits) {
  Buffer out = backend.allocate(limbs_for(std::max<i64>(bits_of(x.size) + bits, 0)), x.count);
  backend.combine({out, {x, 1, bits}});
  return out;
}

Buffer multiply(Backend& backend, const Limbs& x, const Limbs& y) {
  Buffer out = backend.allocate(x.size + y.size, std::max(x.count, y.count));
  backend.multiply({{out, {{x, y}}}});
  return out;
}

std::strong_ordering compare(Backend& backend, const Limbs& x, const Limbs& y) {
  const Buffer difference = backend.allocate(std::max(x.size, y.size) + 1);
  backend.combine({difference, {x}, {y, -1}});
  const u64 bits = backend.bit_length(difference);
  if (bits == 0) return std::strong_ordering::equal;
  return limbs_for(bits) == difference.size ? std::strong_ordering::less : std::strong_ordering::greater;
}

Buffer power(Backend& backend, u64 base, u64 exponent) {
  if (exponent == 0) return fixed::constant(backend, 1, 1);
  const Buffer root = power(backend, base, exponent / 2);
  Buffer out =
      backend.allocate(limbs_for(static_cast<u64>(static_cast<double>(exponent) * std::log2(base)) + 2));
  backend.multiply({{out, {{root, root}}}});
  if (exponent % 2 != 0) backend.combine({out, {out, static_cast<i64>(base)}});
  return out;
}

Division divide(Backend& backend, const Limbs& x, const Limbs& d) {
  const u64 x_bits = backend.bit_length(x);
  const u64 d_bits = backend.bit_length(d);
  if (d_bits == 0) throw InputError("division by zero");
  if (x_bits < d_bits) return {backend.allocate(0), shift(backend, x, 0)};
  const u64 exponent = x_bits - d_bits;
  Buffer quotient = integer_below(backend,
                                  fixed::divide(backend, as_fixed(backend, x, x_bits),
                                                as_fixed(backend, d, d_bits), estimate_size(exponent)),
                                  exponent);
  Buffer remainder = backend.allocate(limbs_for(d_bits + 1));
  backend.multiply({{remainder, {{quotient, d}}}});
  backend.combine({remainder, {x}, {remainder, -1}});
  if (std::is_gteq(compare(backend, remainder, d))) {
    backend.combine({remainder, {remainder}, {d, -1}});
    backend.combine({quotient, {quotient}, {}, 1});
  }
  return {std::move(quotient), std::move(remainder)};
}

Buffer square_root(Backend& backend, const Limbs& x) {
  const u64 exponent = ceil_div(backend.bit_length(x), 2);
  if (exponent == 0) return backend.allocate(0);
  Buffer root = integer_below(
      backend, fixed::square_root(backend, as_fixed(backend, x, 2 * exponent), estimate_size(exponent)),
      exponent);
  backend.combine({root, {root}, {}, 1});
  if (std::is_gt(compare(backend, multiply(backend, root, root), x))) backend.combine({root, {root}, {}, -1});
  return root;
}

// The digits of x are those of the fraction (x + 1/2) / 10^digits, which no small error can change.
std::string to_decimal(Backend& backend, const Limbs& x) {
  const u64 bits = backend.bit_length(x);
  if (bits == 0) return "0";
  const u64 digits = static_cast<u64>(static_cast<double>(bits) * std::log10(2)) + 2;
  const Buffer odd = backend.allocate(limbs_for(bits + 1));
  backend.combine({odd, {x, 2}, {}, 1});
  const Buffer five_power = power(backend, 5, digits);
  const u64 five_bits = backend.bit_length(five_power);
  const Buffer fraction =
      fixed::divide(backend, as_fixed(backend, odd, five_bits + digits + 1),
                    as_fixed(backend, five_power, five_bits), estimate_size(five_bits + digits));
  std::string text;
  Digits(backend, fraction.low(fraction.size - 1), digits, 10).read(digits, [&](std::string_view piece) {
    text += piece;
  });
  return text.substr(text.find_first_not_of('0'));
}

}  // namespace pidigits::natural
