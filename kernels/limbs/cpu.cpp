#include "kernels/limbs/cpu.hpp"

#include <numeric>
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
  for (const u64 end = start + length; start < end; start += kRunLimbs) {
    const u64 run = std::min(kRunLimbs, end - start);
    u64* out = sum.out.item(item) + start;
    const u64* a = shifted_run(sum.a, item, start, run, a_copy);
    if (sum.only_moves()) {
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

// The digits' values come from a table. Each place of a limb has counts of its own, so that equal digits do
// not wait for each other.
template <int kBase>
DigitTally tally_stretch(const Limbs& text) {
  static constexpr auto kValues = [] {
    std::array<u32, 256> values{};
    for (int letter = 0; letter < std::ssize(values); ++letter) values[letter] = digit_value(letter);
    return values;
  }();
  DigitTally tally;
  decltype(tally.counts) counts[kDigitsPerLimb] = {};
  const auto* letter = reinterpret_cast<const u8*>(text.data);
  for (u64 limb = 0; limb < text.size; ++limb) {
    u64 value = 0;
    for (auto& of_place : counts) {
      const u32 digit = kValues[*letter++];
      value = value * kBase + digit;
      ++of_place[digit % of_place.size()];
    }
    tally.hash = tally.hash * Residue(text_limb_base(kBase)) + Residue(value);
  }
  for (const auto& of_place : counts)
    std::ranges::transform(of_place, tally.counts, tally.counts.begin(), std::plus{});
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
