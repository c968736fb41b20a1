// Shifts and bitwise operations. A negative number counts as its two's complement, with endless leading ones.
#include "library/operands.hpp"

namespace pidigits {
namespace {

using library::BitBounds;
using library::by_gmp;
using library::DeviceLock;
using library::kGmpLinearRoom;
using library::Number;

// floor(|x| 2^bits), with the sign of x.
Integer shifted(const Number& x, i64 bits) {
  const auto moved = [&](u64 length) {
    return length == 0 ? 0 : static_cast<u64>(std::max<i64>(static_cast<i64>(length) + bits, 0));
  };
  const DeviceLock held(x.device, x.max_limbs());
  return Number::from_result(held, natural::shift(held.calculator(), x.limbs(held), bits), x.negative,
                             BitBounds{moved(x.bounds().minimum), moved(x.bounds().maximum)});
}

Integer combine_bits(const Integer& left, const Integer& right, BitOperation::Kind kind,
                     void (*gmp_function)(mpz_ptr, mpz_srcptr, mpz_srcptr)) {
  if (const Number& x = Number::of(left), &y = Number::of(right); are_short(x, y))
    return by_gmp(meeting_place(x, y), kGmpLinearRoom * max_limbs(x, y), gmp_function, x.view(), y.view());
  const library::Operands both(left, right);
  Calculator& calculator = both.calculator;
  u64 signs[2] = {both.x.negative && both.x.sign() != 0, both.y.negative && both.y.sign() != 0};
  const bool negative = BitOperation{{}, {signs, 1}, {signs + 1, 1}, kind}.limb(0) != 0;

  u64 max_bits = std::max(both.x.bounds().maximum, both.y.bounds().maximum) + signs[0] + signs[1];
  if (kind == BitOperation::Kind::both) {  // a mask bounds the result
    if (signs[0] == 0) max_bits = std::min(max_bits, both.x.bounds().maximum);
    if (signs[1] == 0) max_bits = std::min(max_bits, both.y.bounds().maximum);
  }
  const u64 size = max_bits / kLimbBits + 1;
  Buffer complements[2];
  const auto bits_of_operand = [&](int which, const Number& x) -> Limbs {
    if (signs[which] == 0) return x.limbs(both.held);
    complements[which] = calculator.allocate(size);
    calculator.combine({complements[which], {x.limbs(both.held), -1}});
    return complements[which];
  };
  Buffer out = calculator.allocate(size);
  calculator.backend().combine_bits({out, bits_of_operand(0, both.x), bits_of_operand(1, both.y), kind});
  if (negative) calculator.combine({out, {out, -1}});
  return both.result(std::move(out), negative, BitBounds{0, max_bits});
}

}  // namespace

Integer operator<<(const Integer& x, u64 bits) {
  const Number& value = Number::of(x);
  if (bits > UINT32_MAX && x.sign() == 0) return x;
  library::require_room(value.device, static_cast<double>(bits));
  if (const u64 size = value.max_limbs() + bits / kLimbBits;
      value.is_on_host() && size <= value.device.short_limbs())
    return by_gmp(value.device, kGmpLinearRoom * size, mpz_mul_2exp, value.view(), gmp_count(bits));
  return shifted(value, static_cast<i64>(bits));
}

Integer operator>>(const Integer& x, u64 bits) {
  const Number& value = Number::of(x);
  bits = std::min(bits, value.bounds().maximum);
  if (are_short(value, value))
    return by_gmp(value.device, kGmpLinearRoom * value.max_limbs(), mpz_fdiv_q_2exp, value.view(),
                  gmp_count(bits));
  if (value.negative && x.sign() != 0) return ~(~x >> bits);
  return shifted(value, -static_cast<i64>(bits));
}

Integer detail::bitwise_and(const Integer& x, const Integer& y) {
  return combine_bits(x, y, BitOperation::Kind::both, mpz_and);
}

Integer detail::bitwise_or(const Integer& x, const Integer& y) {
  return combine_bits(x, y, BitOperation::Kind::either, mpz_ior);
}

Integer detail::bitwise_xor(const Integer& x, const Integer& y) {
  return combine_bits(x, y, BitOperation::Kind::one, mpz_xor);
}

bool Integer::bit(u64 index) const {
  const Number& value = Number::of(*this);
  if (value.is_on_host())
    return mpz_tstbit(value.view(), gmp_count(std::min(index, value.bounds().maximum))) != 0;
  if (value.negative && sign() != 0) return !(~*this).bit(index);
  const DeviceLock held(value.device);
  const std::vector<u64> limb = download(held.calculator(), value.limbs(held).from(index / kLimbBits).low(1));
  return !limb.empty() && (limb.front() >> index % kLimbBits & 1) != 0;
}

}  // namespace pidigits
