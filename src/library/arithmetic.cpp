// Signs on top of bigint/integer/natural.hpp.
#include <bit>
#include <cmath>

#include "bigint/integer/natural.hpp"
#include "library/value.hpp"

namespace pidigits {
namespace {

using library::DeviceLock;
using library::Value;

// Beyond any memory, and still far from overflowing a count of bits.
constexpr double kMostBits = 0x1p60;

// Two operands on one device, which is locked for the work on them.
class Operands {
 public:
  Operands(const Integer& left, const Integer& right) : Operands(meeting_place(left, right), left, right) {}

 private:
  Operands(library::SharedDevice& device, const Integer& left, const Integer& right)
      : left_(on(device, left)), right_(on(device, right)), held_(device) {}

  static library::SharedDevice& meeting_place(const Integer& left, const Integer& right) {
    return Value::of(Value::of(left).device.is_gpu() ? left : right).device;
  }

  Integer left_, right_;  // copied before the lock is taken, so that no thread holds two devices
  DeviceLock held_;

 public:
  const Value& x = Value::of(left_);
  const Value& y = Value::of(right_);
  Calculator& calculator = held_.calculator();

  Integer result(Buffer magnitude, bool negative) const {
    return Value::make(held_, std::move(magnitude), negative);
  }

  // The sign of |x| - |y|.
  int compare_magnitudes() const {
    const auto order = x.bits != y.bits ? x.bits <=> y.bits : natural::compare(calculator, x.limbs, y.limbs);
    return std::is_gt(order) - std::is_lt(order);
  }
};

Integer sum(const Integer& left, const Integer& right, bool subtract) {
  const Operands both(left, right);
  const Value& x = both.x;
  const Value& y = both.y;
  if (x.negative == (y.negative != subtract)) {
    return both.result(natural::add(both.calculator, x.limbs, y.limbs), x.negative);
  }
  if (both.compare_magnitudes() >= 0) {
    return both.result(natural::subtract(both.calculator, x.limbs, y.limbs), x.negative);
  }
  return both.result(natural::subtract(both.calculator, y.limbs, x.limbs), !x.negative);
}

Integer shifted(const Value& x, i64 bits, bool negative) {
  const DeviceLock held(x.device);
  return Value::make(held, natural::shift(held.calculator(), x.limbs, bits), negative);
}

void require_countable(double bits) {
  if (bits > kMostBits) throw ResourceError("not enough memory for a number of more than 2^60 bits");
}

// Refuses a power that cannot fit before the squarings that lead up to it. |x| >= 2.
void require_room_for_power(const Integer& x, u64 exponent) {
  const Value& value = Value::of(x);
  const double logarithm = value.bits <= kLimbBits ? std::log2(static_cast<double>(x.to_limbs().front()))
                                                   : static_cast<double>(value.bits - 1);
  const double bits = logarithm * static_cast<double>(exponent);
  require_countable(bits);
  const DeviceLock held(value.device);
  held.calculator().allocate(static_cast<u64>(bits / kLimbBits));
}

}  // namespace

Integer operator-(const Integer& x) { return shifted(Value::of(x), 0, x.sign() > 0); }
Integer operator+(const Integer& x, const Integer& y) { return sum(x, y, false); }
Integer operator-(const Integer& x, const Integer& y) { return sum(x, y, true); }

Integer operator*(const Integer& x, const Integer& y) {
  const Operands both(x, y);
  return both.result(natural::multiply(both.calculator, both.x.limbs, both.y.limbs), x.sign() != y.sign());
}

Integer operator/(const Integer& x, const Integer& y) {
  const Operands both(x, y);
  return both.result(natural::divide(both.calculator, both.x.limbs, both.y.limbs).quotient,
                     x.sign() != y.sign());
}

Integer operator%(const Integer& x, const Integer& y) {
  const Operands both(x, y);
  return both.result(natural::divide(both.calculator, both.x.limbs, both.y.limbs).remainder, x.sign() < 0);
}

Integer operator<<(const Integer& x, u64 bits) {
  if (x.sign() == 0) return x;
  require_countable(static_cast<double>(bits));
  return shifted(Value::of(x), static_cast<i64>(bits), x.sign() < 0);
}

Integer operator>>(const Integer& x, u64 bits) {
  if (x.sign() < 0) return -1 - ((-1 - x) >> bits);  // -1 - x flips every bit of the two's complement
  return shifted(Value::of(x), -static_cast<i64>(std::min(bits, x.bit_length())), false);
}

Integer pow(const Integer& x, u64 exponent) {
  if (exponent == 0) return Integer(1, x.device());
  if (x.bit_length() > 1) require_room_for_power(x, exponent);
  Integer power = x;
  for (u64 bit = std::bit_floor(exponent) / 2; bit != 0; bit /= 2) {
    power *= power;
    if ((exponent & bit) != 0) power *= x;
  }
  return power;
}

Integer isqrt(const Integer& x) {
  const Value& value = Value::of(x);
  if (value.negative) throw InputError("the square root of a negative number");
  const DeviceLock held(value.device);
  return Value::make(held, natural::square_root(held.calculator(), value.limbs), false);
}

int compare(const Integer& x, const Integer& y) {
  if (x.sign() != y.sign()) return x.sign() < y.sign() ? -1 : 1;
  return x.sign() * Operands(x, y).compare_magnitudes();
}

}  // namespace pidigits
