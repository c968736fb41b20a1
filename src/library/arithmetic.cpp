// Sums, products, powers and comparisons: signs and bounds on top of bigint/integer/natural.hpp.
#include <bit>
#include <cmath>

#include "bigint/multiply/cpu_ntt_multiplier.hpp"
#include "library/operands.hpp"

namespace pidigits {
namespace {

using library::are_short;
using library::BitBounds;
using library::by_gmp;
using library::meeting_place;
using library::Number;
using library::Operands;

// A number that a Combination takes as a factor or a constant, and so need not be sent to the device.
std::optional<i64> as_coefficient(const Number& x) {
  const std::optional<u64> word = x.word();
  return word && *word < u64{1} << 62 ? std::optional<i64>(*word) : std::nullopt;
}

// The sign of |x| - |y|. It waits for the device only where their lengths do not decide.
int compare_magnitudes(const Operands& both) {
  if (both.x.bounds().minimum > both.y.bounds().maximum) return 1;
  if (both.y.bounds().minimum > both.x.bounds().maximum) return -1;
  const auto order = natural::compare(both.calculator, both.x.limbs(both.held), both.y.limbs(both.held));
  return std::is_gt(order) - std::is_lt(order);
}

// |x| + sign |y|, which is not negative.
Integer add_magnitudes(const Operands& both, const Number& x, int sign, const Number& y, bool negative) {
  const BitBounds a = x.bounds();
  const BitBounds b = y.bounds();
  const BitBounds bounds = sign > 0
                               ? BitBounds{std::max(a.minimum, b.minimum), std::max(a.maximum, b.maximum) + 1}
                               : BitBounds{a.minimum > b.maximum + 1 ? a.minimum - 1 : 0, a.maximum};
  Buffer out = both.calculator.allocate(ceil_div(bounds.maximum, kLimbBits));
  const std::optional<i64> constant = as_coefficient(y);
  const Addend other = constant ? Addend{} : Addend{y.limbs(both.held), sign};
  both.calculator.combine({out, {x.limbs(both.held)}, other, sign * constant.value_or(0)});
  return both.result(std::move(out), negative, bounds);
}

Integer sum(const Integer& left, const Integer& right, bool subtract) {
  if (const Number& x = Number::of(left), &y = Number::of(right); are_short(x, y))
    return by_gmp(meeting_place(x, y), library::kGmpLinearRoom * max_limbs(x, y),
                  subtract ? mpz_sub : mpz_add, x.view(), y.view());
  const Operands both(left, right);
  const Number& x = both.x;
  const Number& y = both.y;
  const bool y_negative = y.negative != subtract;
  const int sign = x.negative == y_negative ? 1 : -1;
  const bool x_leads = sign > 0 ? x.max_limbs() >= y.max_limbs() : compare_magnitudes(both) >= 0;
  return x_leads ? add_magnitudes(both, x, sign, y, x.negative)
                 : add_magnitudes(both, y, sign, x, y_negative);
}

}  // namespace

Integer operator-(const Integer& x) { return x * -1; }
Integer operator+(const Integer& x, const Integer& y) { return sum(x, y, false); }
Integer operator-(const Integer& x, const Integer& y) { return sum(x, y, true); }

Integer operator*(const Integer& x, const Integer& y) {
  if (const Number& a = Number::of(x), &b = Number::of(y);
      are_short(a, b) && (meeting_place(a, b).is_gpu() ||
                          std::min(a.max_limbs(), b.max_limbs()) < CpuNttMultiplier::kMinWinningLimbs)) {
    return by_gmp(meeting_place(a, b), library::kGmpLinearRoom * (a.max_limbs() + b.max_limbs()), mpz_mul,
                  a.view(), b.view());
  }
  const Operands both(x, y);
  const Number& longer = both.x.max_limbs() < both.y.max_limbs() ? both.y : both.x;
  const Number& shorter = both.x.max_limbs() < both.y.max_limbs() ? both.x : both.y;
  const BitBounds a = longer.bounds();
  const BitBounds b = shorter.bounds();
  const BitBounds bounds{a.minimum == 0 || b.minimum == 0 ? 0 : a.minimum + b.minimum - 1,
                         b.maximum <= 1 ? a.maximum * b.maximum : a.maximum + b.maximum};
  Buffer out = both.calculator.allocate(ceil_div(bounds.maximum, kLimbBits));
  if (const std::optional<i64> factor = as_coefficient(shorter)) {
    both.calculator.combine({out, {longer.limbs(both.held), *factor}});
  } else {
    both.calculator.multiply({{out, {{longer.limbs(both.held), shorter.limbs(both.held)}}}});
  }
  return both.result(std::move(out), longer.negative != shorter.negative, bounds);
}

Integer pow(const Integer& x, u64 exponent) {
  const Number& value = Number::of(x);
  if (exponent == 0) return Number::from_word(value.device, 1, false);
  if (const u64 bits = x.bit_length(); bits > 1) {
    const std::optional<u64> word = value.word();
    const double logarithm = word ? std::log2(static_cast<double>(*word)) : static_cast<double>(bits - 1);
    library::require_room(value.device, logarithm * static_cast<double>(exponent));
  }
  Integer power = x;
  for (u64 bit = std::bit_floor(exponent) / 2; bit != 0; bit /= 2) {
    power *= power;
    if ((exponent & bit) != 0) power *= x;
  }
  return power;
}

int compare(const Integer& x, const Integer& y) {
  if (x.sign() != y.sign()) return x.sign() < y.sign() ? -1 : 1;
  if (const Number& a = Number::of(x), &b = Number::of(y); a.is_on_host() && b.is_on_host())
    return std::clamp(mpz_cmp(a.view(), b.view()), -1, 1);
  return x.sign() * compare_magnitudes(Operands(x, y));
}

}  // namespace pidigits
