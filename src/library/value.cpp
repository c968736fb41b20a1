#include "library/value.hpp"

#include <bit>

#include "bigint/integer/natural.hpp"

namespace pidigits {
namespace library {

Value::Value(SharedDevice& home, Buffer magnitude, u64 bit_length, bool is_negative)
    : device(home), limbs(std::move(magnitude)), bits(bit_length), negative(is_negative && bit_length != 0) {}

const Value& Value::of(const Integer& x) {
  if (x.value_) return *x.value_;
  static const Value& zero = *new Value(SharedDevice::named("cpu"), {}, 0, false);
  return zero;
}

Integer Value::make(const DeviceLock& held, Buffer magnitude, bool negative) {
  Calculator& calculator = held.calculator();
  const u64 bits = calculator.backend().bit_length(magnitude);
  const Limbs used = magnitude.low(ceil_div(bits, kLimbBits));
  // A short difference of long numbers must not hold on to their room.
  if (magnitude.size > 2 * used.size + Arena::kAlignment) {
    magnitude = natural::shift(calculator, used, 0);
  } else {
    magnitude.keep(used);
  }
  Integer x;
  x.value_ = std::make_shared<Value>(held.device(), std::move(magnitude), bits, negative);
  return x;
}

Integer Value::upload(SharedDevice& device, std::span<const u64> magnitude, bool negative) {
  while (!magnitude.empty() && magnitude.back() == 0) magnitude = magnitude.first(magnitude.size() - 1);
  const DeviceLock held(device);
  Buffer limbs = held.calculator().allocate(magnitude.size());
  if (limbs.size != 0) held.calculator().backend().upload(limbs, magnitude.data());
  const u64 bits = limbs.size == 0 ? 0 : bits_of(limbs.size) - std::countl_zero(magnitude.back());
  Integer x;
  x.value_ = std::make_shared<Value>(device, std::move(limbs), bits, negative);
  return x;
}

Integer on(SharedDevice& device, const Integer& x) {
  const Value& value = Value::of(x);
  return &value.device == &device ? x : Value::upload(device, x.to_limbs(), value.negative);
}

}  // namespace library

using library::SharedDevice;
using library::Value;

Integer Integer::from_limbs(const std::vector<u64>& limbs, bool negative, std::string_view device) {
  return Value::upload(SharedDevice::named(device), limbs, negative);
}

std::vector<u64> Integer::to_limbs() const {
  const Value& value = Value::of(*this);
  return download(library::DeviceLock(value.device).calculator(), value.limbs);
}

Integer Integer::on(std::string_view device) const { return library::on(SharedDevice::named(device), *this); }

std::string Integer::device() const { return device_id(Value::of(*this).device.id()); }

int Integer::sign() const { return Value::of(*this).negative ? -1 : bit_length() != 0; }

u64 Integer::bit_length() const { return Value::of(*this).bits; }

}  // namespace pidigits
