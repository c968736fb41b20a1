// Numbers as short signed words, for a floating-point transform.
//
// n complex points hold 2n words, point j being (word j + i word(j + n)) exp(i pi j / 2n). With that
// right-angle weight a cyclic convolution multiplies modulo x^n - i, which loses nothing of a real product
// of up to 2n words (Crandall and Fagin, "Discrete weighted transforms and large-integer arithmetic").
// That halves the length of each O(n log n) transform.
#pragma once

#include "kernels/limbs/column.h"

namespace pidigits::fft {

struct Shape {
  u64 points;
  int bits;  // of a word
};

// A product is redone on narrower words if one of its words is farther than this from an integer,
inline constexpr double kMaxRoundOff = 0.3;
// or so large that a double has too few bits left to show it.
inline constexpr double kLargestWord = 0x1p49;

// The words of a number, with one for the last borrow.
HOST_DEVICE u64 word_count(u64 limbs, int bits) { return bits_of(limbs) / bits + 1; }

// A word in [-2^(bits-1), 2^(bits-1)]. One whose top bit is set borrows from the next, so that round-off
// grows with the root of the length, and no word waits for another.
HOST_DEVICE i64 balanced_word(const Limbs& x, u64 item, u64 index, int bits) {
  // The word's bits, with the top bit of the word before below them.
  const u64 field = shifted_limb(x, 1 - static_cast<i64>(index) * bits, item, 0);
  const i64 word = static_cast<i64>(field << (63 - bits)) >> (64 - bits);
  return word + static_cast<i64>(field & 1);
}

// The signed words that begin in limb `place`, as one column. Each column gets 2^56 B more and the next 2^56
// less, which leaves the sum as it is and every column positive.
template <class WordAt>
HOST_DEVICE Column gather_words(u64 place, const Shape& shape, WordAt word) {
  u128 sum = (u128{1} << 120) - (place == 0 ? 0 : u64{1} << 56);
  const u64 first_bit = bits_of(place);
  u64 index = ceil_div(first_bit, shape.bits);
  for (u64 offset = index * shape.bits - first_bit; offset < kLimbBits && index < 2 * shape.points;
       offset += shape.bits) {
    sum += static_cast<u128>(word(index++)) << offset;
  }
  return column_of(sum);
}

}  // namespace pidigits::fft
