#include "kernels/limbs/cpu.hpp"

#include <numeric>
#include <span>
#include <vector>

#include "kernels/limbs/gmp_words.hpp"
#include "kernels/limbs/view.h"

namespace pidigits::cpu {
namespace {

constexpr u64 kRunLimbs = 256;  // so that a run's shifted copies stay in the first-level cache
using Run = std::array<u64, kRunLimbs>;

// Limbs [start, start + length) of floor(x 2^shift). They are copied to `copy` unless they lie in x as they
// are.
const u64* shifted_run(const Addend& addend, u64 item, u64 start, u64 length, Run& copy) {
  const i64 bit = bits_of(start) - addend.shift;
  const i64 source = bit >> 6;
  const int offset = static_cast<int>(bit & 63);
  const i64 end = source + static_cast<i64>(length) + (offset != 0 ? 1 : 0);
  const auto size = static_cast<i64>(addend.x.size);
  if (end <= 0 || source >= size) {
    std::fill_n(copy.begin(), length, 0);
  } else if (source < 0 || end > size) {
    for (u64 i = 0; i < length; ++i) copy[i] = shifted_limb(addend.x, addend.shift, item, start + i);
  } else {
    const u64* limbs = addend.x.item(item) + source;
    if (offset == 0) return limbs;
    for (u64 i = 0; i < length; ++i) copy[i] = limbs[i] >> offset | limbs[i + 1] << (kLimbBits - offset);
  }
  return copy.data();
}

// The sum from limb `start` on, as limbs and a carry. No column is negative, since -x = ~x + 1.
u128 combine_stretch(const Combination& sum, u64 item, u64 start, u64 length) {
  const auto complement = [](i64 factor) { return factor < 0 ? ~u64{0} : 0; };
  const u64 a_flip = complement(sum.a.factor);
  const u64 b_flip = complement(sum.b.factor);
  const u64 sign = complement(sum.constant);
  const u64 a_factor = std::abs(sum.a.factor);
  const u64 b_factor = std::abs(sum.b.factor);
  // What only the lowest column has. It may wrap here, since that column adds `sign` again.
  u128 carry = start != 0
                   ? 0
                   : u128{static_cast<u64>(sum.constant)} + (a_flip & a_factor) + (b_flip & b_factor) - sign;
  Run a_copy, b_copy;
  // From the limb `above_b` on, once the carry has ended, such a sum is a copy of a.
  const bool may_move = sum.a.factor == 1 && b_flip == 0 && sign == 0;
  const u64 above_b =
      sum.b.x.size == 0 ? 0 : ceil_div(std::max<i64>(bits_of(sum.b.x.size) + sum.b.shift, 0), kLimbBits);
  for (u64 end = start + length, run = 0; start < end; start += run) {
    run = std::min({kRunLimbs, end - start, start < above_b ? above_b - start : kRunLimbs});
    u64* out = sum.out.item(item) + start;
    const u64* a = shifted_run(sum.a, item, start, run, a_copy);
    if (may_move && start >= above_b && carry == 0) {
      if (a != out) std::copy_n(a, run, out);
      continue;
    }
    const u64* b = shifted_run(sum.b, item, start, run, b_copy);
    for (u64 i = 0; i < run; ++i, carry >>= kLimbBits) {
      carry += u128{a[i] ^ a_flip} * a_factor + u128{b[i] ^ b_flip} * b_factor + sign;
      out[i] = static_cast<u64>(carry);
    }
  }
  return carry;
}

// What digit_leaves.cl gives. A core multiplies by a whole limb as fast as by half of one, so in base 10 a
// step pushes out two limbs of text.
template <u32 kBase>
void write_leaf(const Limbs& text, const Limbs& x) {
  constexpr u64 kUnit = text_limb_base(kBase);
  u64 fraction[kMaxLeafLimbs];
  std::copy_n(x.data, x.size, fraction);
  const auto times = [&](u64 factor) { return mpn_mul_1(fraction, fraction, gmp_size(x.size), factor); };
  u64 place = 0;
  if constexpr (kBase == 10) {
    for (; place + 2 <= text.size; place += 2) {
      const u64 digits = times(kUnit * kUnit);
      text.data[place] = text_of_limb(kBase, digits / kUnit);
      text.data[place + 1] = text_of_limb(kBase, digits % kUnit);
    }
  }
  for (; place < text.size; ++place) text.data[place] = text_of_limb(kBase, times(kUnit));
}

// A limb's digits are joined side by side, into pairs and then into fours, and it is the pairs that are
// counted. No step drops a bit, so a damaged letter changes the value.
template <u64 kBase>
DigitTally tally_stretch(const Limbs& text) {
  constexpr u64 kBytes = 0x0101010101010101, kEvenBytes = 0x00ff00ff00ff00ff, kEvenPairs = 0x0000ffff0000ffff;
  DigitTally tally;
  u64 of_pair[256] = {};
  for (const u64 letters : std::span(text.data, text.size)) {
    const u64 digits =
        letters - '0' * kBytes - (kBase == 16 ? (letters >> 6 & kBytes) * ('a' - '0' - 10) : 0);
    const u64 pairs = (digits & kEvenBytes) * kBase + (digits >> 8 & kEvenBytes);
    const u64 fours = (pairs & kEvenPairs) * (kBase * kBase) + (pairs >> 16 & kEvenPairs);
    const u64 value = (fours & UINT32_MAX) * (kBase * kBase * kBase * kBase) + (fours >> 32);
    for (int shift = 0; shift < kLimbBits; shift += 16) ++of_pair[pairs >> shift & 255];
    tally.hash = tally.hash * Residue(text_limb_base(kBase)) + Residue(value);
  }
  for (u64 pair = 0; pair < kBase * kBase; ++pair) {
    for (const u64 digit : {pair / kBase, pair % kBase}) tally.counts[digit] += of_pair[pair];
  }
  return tally;
}

}  // namespace

void add_carry(u64* out, u64 size, u128 carry) {
  for (u64 place = 0; place < size && carry != 0; ++place, carry >>= kLimbBits) {
    carry += out[place];
    out[place] = static_cast<u64>(carry);
  }
}

void combine(int threads, const Combination& sum) {
  const Limbs& out = sum.out;
  const bool by_items = out.count >= static_cast<u64>(threads);
  for_each_item(by_items ? threads : 1, out.count, out.size, [&](u64 item, int /*worker*/) {
    fill_with_carries(by_items ? 1 : threads, out.item(item), out.size,
                      [&](u64 start, u64 length) { return combine_stretch(sum, item, start, length); });
  });
}

void combine_bits(int threads, const BitOperation& operation) {
  for_each_item(threads, operation.out.size, 1,
                [&](u64 place, int /*worker*/) { operation.out.data[place] = operation.limb(place); });
}

void divide_by_limb(const LimbDivision& division) {
  const auto& [quotient, remainder, x, divisor] = division;
  *remainder.data = mpn_divrem_1(quotient.data, 0, x.data, gmp_size(x.size), divisor);
}

void write_digits(int threads, const Limbs& text, const Limbs& fractions, int base) {
  for_each_item(threads, text.count, text.size * kMaxLeafLimbs, [&](u64 leaf, int /*worker*/) {
    (base == 10 ? write_leaf<10> : write_leaf<16>)(text.items(leaf, 1), fractions.items(leaf, 1));
  });
}

u64 bit_length(const Limbs& x) {
  u64 size = x.size;
  while (size != 0 && x.data[size - 1] == 0) --size;
  return size == 0 ? 0 : bits_of(size) - std::countl_zero(x.data[size - 1]);
}

Residue residue(int threads, const Limbs& x) {
  const Stretches stretches(threads, x.size);
  std::array<Residue, Stretches::kMaxCount> parts;
  parallel_for(threads, stretches.count(), [&](u64 i, int /*worker*/) {
    const u64 start = stretches.start(i);
    const Residue part(mpn_mod_1(x.data + start, gmp_size(stretches.length(i)), Residue::kPrime));
    parts[i] = part * Residue::limb_base().power(start);
  });
  return std::accumulate(parts.begin(), parts.begin() + stretches.count(), Residue(0));
}

DigitTally tally(int threads, const Limbs& text, int base) {
  const Stretches stretches(threads, text.size);
  std::vector<DigitTally> parts(stretches.count());
  parallel_for(threads, parts.size(), [&](u64 i, int /*worker*/) {
    const Limbs stretch = text.from(stretches.start(i)).low(stretches.length(i));
    parts[i] = base == 10 ? tally_stretch<10>(stretch) : tally_stretch<16>(stretch);
  });
  DigitTally total;
  for (u64 i = 0; i < parts.size(); ++i) total.append(parts[i], stretches.length(i) * kDigitsPerLimb, base);
  return total;
}

}  // namespace pidigits::cpu
