// Exact arithmetic on non-negative integers. Operands may have leading zero limbs, and so may results.
//
// A quotient or a root is estimated by Newton's iteration (fixed.hpp) and corrected by its remainder,
// which costs a few products in all (Brent and Zimmermann, "Modern Computer Arithmetic").
#pragma once

#include <compare>
#include <string>

#include "bigint/calculator.hpp"

namespace pidigits::natural {

// These take batches too.
Buffer add(Calculator& calculator, const Limbs& x, const Limbs& y);
Buffer subtract(Calculator& calculator, const Limbs& x, const Limbs& y);  // x >= y
Buffer shift(Calculator& calculator, const Limbs& x, i64 bits);           // floor(x 2^bits)
Buffer multiply(Calculator& calculator, const Limbs& x, const Limbs& y);

std::strong_ordering compare(Calculator& calculator, const Limbs& x, const Limbs& y);

// base^exponent, for a base from 2 to 2^61.
Buffer power(Calculator& calculator, u64 base, u64 exponent);

// Of all numbers in a batch.
Buffer product_of(Calculator& calculator, Buffer factors);

// Sets `inverse` to 1/x modulo B^inverse.size, for an odd x.
void invert_odd(Calculator& calculator, const Limbs& inverse, const Limbs& x);

struct Division {
  Buffer quotient, remainder;
};

// Throws InputError where d is zero.
Division divide(Calculator& calculator, const Limbs& x, const Limbs& d);
// In one pass, and without waiting for the device. Neither x nor d is empty or zero.
Division divide(Calculator& calculator, const Limbs& x, u64 d);

// Rounded down.
Buffer square_root(Calculator& calculator, const Limbs& x);

// The limbs after the point of (x + 1/2) / 10^digits, for x below 10^digits. Its first digits are those of x,
// which no small error can change.
Buffer decimal_fraction(Calculator& calculator, const Limbs& x, u64 digits);

}  // namespace pidigits::natural
