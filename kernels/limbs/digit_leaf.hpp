// The leaves of radix conversion. Text lives in limbs, eight ASCII digits each, the first in the lowest byte.
#pragma once

#include <array>
#include <bit>

#include "kernels/limbs/limbs.hpp"
#include "kernels/limbs/residue.hpp"

namespace pidigits {

static_assert(std::endian::native == std::endian::little, "limbs of text are read as bytes");

inline constexpr u64 kDigitsPerLimb = 8;
inline constexpr int kMaxLeafLimbs = 32;  // a leaf fits a thread's registers

// base^8, for base 10 or 16.
HOST_DEVICE constexpr u64 text_limb_base(int base) { return base == 10 ? 100'000'000 : u64{1} << 32; }

// The text of a value below base^8. Its halves, quarters and digits are split off side by side in one word.
template <u32 kBase>
HOST_DEVICE u64 text_of_limb(u32 value) {
  constexpr u64 kSquare = kBase * kBase;
  // (x factor) >> shift is the quotient, for all x that occur.
  constexpr u64 kOverSquare = ceil_div(u64{1} << 20, kSquare);
  constexpr u64 kOverBase = ceil_div(u64{1} << 10, kBase);
  constexpr u64 kBytes = 0x0101'0101'0101'0101;
  const u64 halves = value / (kSquare * kSquare) | value % (kSquare * kSquare) << 32;
  const u64 upper_quarters = halves * kOverSquare >> 20 & 0x0000'00ff'0000'00ff;
  const u64 quarters = upper_quarters | (halves - upper_quarters * kSquare) << 16;
  const u64 upper_digits = quarters * kOverBase >> 10 & 0x000f'000f'000f'000f;
  const u64 digits = upper_digits | (quarters - upper_digits * kBase) << 8;
  const u64 letters = kBase == 10 ? 0 : (digits + 6 * kBytes) >> 4 & kBytes;
  return digits + '0' * kBytes + letters * ('a' - '0' - 10);
}

HOST_DEVICE constexpr int digit_value(int letter) { return letter <= '9' ? letter - '0' : letter - 'a' + 10; }

// Fills an item of `text` with the leading digits of the fraction x / B^x.size: each multiplication by
// base^8 pushes eight of them out at the top.
HOST_DEVICE void write_leaf_digits(const Limbs& text, const Limbs& x, u64 index, int base) {
  u64 fraction[kMaxLeafLimbs];
  UNROLL
  for (int i = 0; i < kMaxLeafLimbs; ++i) fraction[i] = x.limb(index, x.size + i - kMaxLeafLimbs);
  for (u64 place = 0; place < text.size; ++place) {
    u128 sum = 0;
    UNROLL
    for (u64& limb : fraction) {
      sum = u128{limb} * text_limb_base(base) + static_cast<u64>(sum >> 64);
      limb = static_cast<u64>(sum);
    }
    const auto digits = static_cast<u32>(sum >> 64);
    text.item(index)[place] = base == 10 ? text_of_limb<10>(digits) : text_of_limb<16>(digits);
  }
}

// What a limb of text says: its value, and in 4 bits for each digit how often that occurs.
struct TextLimb {
  u64 value = 0;
  u64 counts = 0;

  HOST_DEVICE TextLimb(u64 text, int base) {
    UNROLL
    for (u64 i = 0; i < kDigitsPerLimb; ++i, text >>= 8) {
      const u32 digit = digit_value(static_cast<unsigned char>(text));
      value = value * base + digit;
      counts += u64{1} << (4 * digit % 64);
    }
  }

  HOST_DEVICE u32 count(int digit) const { return counts >> (4 * digit) & 15; }
};

struct DigitTally {
  Residue hash{0};  // of the digits, read as an integer
  std::array<u64, 16> counts{};

  // Takes in the tally of the `length` digits that follow.
  void append(const DigitTally& next, u64 length, int base) {
    hash = hash * Residue(base).power(length) + next.hash;
    for (std::size_t digit = 0; digit < counts.size(); ++digit) counts[digit] += next.counts[digit];
  }
};

}  // namespace pidigits
