// Views of long numbers, and the two operations from which all arithmetic on them is built. A number is an
// array of 64-bit limbs in a device's memory, lowest first; B stands for 2^64.
#pragma once

#include <algorithm>

#include "platform/portable.hpp"

namespace pidigits {

inline constexpr int kLimbBits = 64;

// The shift by so many limbs, in bits.
HOST_DEVICE constexpr i64 bits_of(u64 limbs) { return static_cast<i64>(limbs) * kLimbBits; }

// A batch of numbers of one size. A single number has stride 0, and as an operand serves a whole batch.
struct Limbs {
  u64* data = nullptr;
  u64 size = 0;  // of each number; limbs past it read as zero
  u64 count = 1;
  i64 stride = 0;

  bool operator==(const Limbs&) const = default;

  u64* item(u64 index) const { return data + static_cast<i64>(index) * stride; }
  u64 limb(u64 index, u64 place) const { return place < size ? item(index)[place] : 0; }

  // Parts of each number: x mod B^limbs, floor(x / B^limbs), and the leading limbs.
  Limbs low(u64 limbs) const { return {data, std::min(size, limbs), count, stride}; }
  Limbs from(u64 limbs) const { return top(size - std::min(size, limbs)); }
  Limbs top(u64 limbs) const {
    return limbs < size ? Limbs{data + (size - limbs), limbs, count, stride} : *this;
  }

  // Parts of the batch.
  Limbs items(u64 first, u64 number, i64 step = 1) const {
    return stride == 0 || number == 1 ? Limbs{item(first), size}
                                      : Limbs{item(first), size, number, stride * step};
  }
  Limbs evens() const { return items(0, (count + 1) / 2, 2); }
  Limbs odds() const { return items(1, count / 2, 2); }
};

// factor floor(x 2^shift)
struct Addend {
  Limbs x{};
  i64 factor = 1;
  i64 shift = 0;
};

// out = (a + b + constant) mod B^out.size, so a negative sum appears as its two's complement. This copies,
// shifts, adds, subtracts and scales. Factors stay below 2^62, and `out` may be an addend that is not
// shifted.
struct Combination {
  Limbs out;
  Addend a{};
  Addend b{};
  i64 constant = 0;

  bool only_moves() const { return a.factor == 1 && b.factor == 1 && b.x.size == 0 && constant == 0; }
};

// out = x and y, x or y, or x xor y, for single numbers. `out` may be either.
struct BitOperation {
  enum class Kind { both, either, one };

  Limbs out, x, y;
  Kind kind;

  u64 limb(u64 place) const {
    const u64 a = x.limb(0, place);
    const u64 b = y.limb(0, place);
    return kind == Kind::both ? a & b : kind == Kind::either ? a | b : a ^ b;
  }
};

struct Term {
  Limbs x{};
  Limbs y{};

  u64 size() const { return x.size == 0 || y.size == 0 ? 0 : x.size + y.size; }
  u64 shorter() const { return std::min(x.size, y.size); }
};

// out = floor((x y + x' y') / B^first) mod B^out.size; the second term may be empty, and `out` overlaps no
// operand. With first <= 0 this is exact. Otherwise a multiplier may leave out the carry from below, which
// lets it wrap the unwanted limbs around: the quotient is then too small by less than B^2 / 2^8, and not
// negative.
struct Product {
  Limbs out;
  Term terms[2];
  i64 first = 0;

  // The limbs that hold the whole sum.
  u64 full_size() const {
    const u64 one = terms[0].size();
    const u64 other = terms[1].size();
    return std::max(one, other) + (one != 0 && other != 0);
  }
};

// The low limbs of a product that the missing carry can spoil.
inline constexpr u64 kCarryLimbs = 2;

}  // namespace pidigits
