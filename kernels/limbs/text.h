// Text lives in limbs, eight ASCII digits each, the first in the lowest byte. The base is 10 or 16.
#pragma once

#include "kernels/runtime/dialect.h"

NAMESPACE(pidigits)

CONSTANT(u64, kDigitsPerLimb, 8);
CONSTANT(int, kMaxLeafLimbs, 32);  // a leaf of the radix conversion fits a thread's registers

// base^8
HOST_DEVICE constexpr u64 text_limb_base(int base) { return base == 10 ? 100000000 : (u64)1 << 32; }

// The text of a value below base^8. Its halves, quarters and digits are split off side by side in one word.
HOST_DEVICE u64 text_of_limb(u32 base, u32 value) {
  const u64 square = base * base;
  // (x factor) >> shift is the quotient, for all x that occur.
  const u64 over_square = ceil_div(1 << 20, square);
  const u64 over_base = ceil_div(1 << 10, base);
  const u64 bytes = 0x0101010101010101;
  const u64 halves = value / (square * square) | value % (square * square) << 32;
  const u64 upper_quarters = halves * over_square >> 20 & 0x000000ff000000ff;
  const u64 quarters = upper_quarters | (halves - upper_quarters * square) << 16;
  const u64 upper_digits = quarters * over_base >> 10 & 0x000f000f000f000f;
  const u64 digits = upper_digits | (quarters - upper_digits * base) << 8;
  const u64 letters = base == 10 ? 0 : (digits + 6 * bytes) >> 4 & bytes;
  return digits + '0' * bytes + letters * ('a' - '0' - 10);
}

HOST_DEVICE constexpr int digit_value(int letter) { return letter <= '9' ? letter - '0' : letter - 'a' + 10; }

// What a limb of text says: its value, and in 4 bits for each digit how often that occurs.
typedef struct {
  u64 value, counts;
} TextLimb;

HOST_DEVICE TextLimb read_text_limb(u64 text, int base) {
  TextLimb digits = {0, 0};
  UNROLL
  for (u32 i = 0; i < kDigitsPerLimb; ++i, text >>= 8) {
    const u32 digit = digit_value((u8)text);
    digits.value = digits.value * base + digit;
    digits.counts += (u64)1 << (4 * digit % 64);
  }
  return digits;
}

HOST_DEVICE u32 count_of(TextLimb digits, int digit) { return digits.counts >> (4 * digit) & 15; }

END_NAMESPACE
