// Exact arithmetic on non-negative integers. Operands may have leading zero limbs, and so may results.
#pragma once

#include <compare>
#include <string>

#include "bigint/backend/backend.hpp"

namespace pidigits::natural {

// These take batches too.
Buffer add(Backend& backend, const Limbs& x, const Limbs& y);
Buffer subtract(Backend& backend, const Limbs& x, const Limbs& y);  // x >= y
Buffer shift(Backend& backend, const Limbs& x, i64 bits);           // floor(x 2^bits)
Buffer multiply(Backend& backend, const Limbs& x, const Limbs& y);

std::strong_ordering compare(Backend& backend, const Limbs& x, const Limbs& y);

// base^exponent, for a base from 2 to 2^61.
Buffer power(Backend& backend, u64 base, u64 exponent);

struct Division {
  Buffer quotient, remainder;
};

// Throws InputError where d is zero.
Division divide(Backend& backend, const Limbs& x, const Limbs& d);

// Rounded down.
Buffer square_root(Backend& backend, const Limbs& x);

std::string to_decimal(Backend& backend, const Limbs& x);

}  // namespace pidigits::natural
