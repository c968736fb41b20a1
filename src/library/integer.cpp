// Making Integers, and reading them.
#include "library/number.hpp"

namespace pidigits {

using library::Number;
using library::SharedDevice;

Integer Integer::from_word(u64 magnitude, bool negative, std::string_view device) {
  return Number::from_word(SharedDevice::named(device), magnitude, negative);
}

Integer Integer::from_limbs(const std::vector<u64>& limbs, bool negative, std::string_view device) {
  return Number::from_limbs(SharedDevice::named(device), limbs, negative);
}

std::vector<u64> Integer::to_limbs() const { return Number::of(*this).to_limbs(); }

Integer Integer::on(std::string_view device) const { return library::on(SharedDevice::named(device), *this); }

std::string Integer::device() const { return device_id(Number::of(*this).device.id()); }

int Integer::sign() const { return Number::of(*this).sign(); }

u64 Integer::bit_length() const { return Number::of(*this).bit_length(); }

// The residue modulo 2^61 - 1, with the sign: Python's hash of an int is the same.
i64 detail::hash(const Integer& x) {
  const Number& value = Number::of(x);
  u64 residue = 0;
  if (value.is_on_host() && value.max_limbs() <= value.device.short_limbs()) {
    residue = mod_limb(value.view(), Residue::kPrime);
  } else if (const library::DeviceLock held(value.device); value.max_limbs() != 0) {
    residue = held.calculator().backend().residue(value.limbs(held)).value();
  }
  return value.negative ? -static_cast<i64>(residue) : static_cast<i64>(residue);
}

}  // namespace pidigits
