// Short products by the schoolbook method, with one item of a batch in each lane. n limbs cost 1.6 n^2
// products of 51-bit digits, and two fused multiply-adds give both halves of one as the low bits of doubles
// (Emmart, Zheng and Weems, "Faster modular exponentiation using double precision floating point arithmetic
// on the GPU").
#pragma once

#include "kernels/ntt/cpu/butterflies.hpp"

namespace pidigits::cpu_ntt {

template <class Unit>
class Schoolbook {
 public:
  // Up to kLanes items from `first_item` on.
  static void multiply(const Product& product, u64 first_item, Workspace& workspace) {
    const Lanes lanes{first_item, std::min<u64>(product.out.count - first_item, Unit::kLanes)};
    // The columns that hold the window. Those below it would only carry into it.
    const i64 begin = bits_of(product.first) / kDigitBits;
    const i64 end = digits_for(product.first + product.out.size);
    Vector* const columns = Butterflies<Unit>::vectors(workspace.tile);
    std::fill(columns + begin, columns + end + kColumns, Vector{});
    for (const Term& term : product.terms) {
      if (term.size() == 0) continue;
      const Digits x = split(term.x, lanes, columns + kMaxColumns);
      const Digits y = split(term.y, lanes, columns + kMaxColumns + digits_for(term.x.size) + kColumns);
      for (i64 at = std::max(begin, x.begin + y.begin); at < std::min(end, x.end + y.end - 1); at += kColumns)
        add_products(columns, at, x, y);
    }
    carry(columns + begin, end - begin);
    join(product.out, lanes, columns, bits_of(product.first));
  }

 private:
  using Vector = typename Unit::Vector;
  using Words = typename Unit::Words;
  using F = Field<Unit>;

  static constexpr int kDigitBits = 51;
  static constexpr u64 kDigitMask = (u64{1} << kDigitBits) - 1;
  static constexpr int kColumns = 4;  // whose sums stay in registers together

  static i64 digits_for(u64 limbs) { return static_cast<i64>(ceil_div(bits_of(limbs), kDigitBits)); }

  // The workspace holds the columns, and then the two operands' digits with zeros around them.
  static constexpr i64 kMaxColumns = ceil_div(bits_of(kMaxSchoolbookLimbs), kDigitBits) + kColumns;
  static_assert((2 * kMaxColumns + 2 * kColumns) * Unit::kLanes <= Workspace::kTilePoints);

  struct Lanes {
    u64 first_item, count;
  };

  // Outside [begin, end), the digits of all lanes are zero. Q's factors of two make that common.
  struct Digits {
    const Vector* values;
    i64 begin, end;
  };

  static Words bits(Vector x) { return reinterpret_cast<Words>(x); }
  static Vector from_bits(Words x) { return reinterpret_cast<Vector>(x); }

  static Digits split(const Limbs& x, Lanes lanes, Vector* digits) {
    alignas(Words) u64 limbs[kMaxSchoolbookLimbs + 1][Unit::kLanes];
    u64 low = x.size, high = 0;
    for (u64 lane = 0; lane < Unit::kLanes; ++lane) {
      const u64* item = x.item(lanes.first_item + std::min(lane, lanes.count - 1));
#pragma GCC unroll 4
      for (u64 i = 0; i < x.size; ++i) limbs[i][lane] = item[i];
      limbs[x.size][lane] = 0;
      u64 size = x.size, zeros = 0;
      while (size > high && item[size - 1] == 0) --size;
      while (zeros < low && item[zeros] == 0) ++zeros;
      low = zeros, high = size;
    }
    const i64 end = digits_for(high), begin = std::min(bits_of(low) / kDigitBits, end);
    for (u64 i = begin, bit = i * kDigitBits; i < static_cast<u64>(end); ++i, bit += kDigitBits) {
      Words pair[2];
      std::memcpy(pair, limbs[bit / kLimbBits], sizeof pair);
      const Words digit = (pair[0] >> bit % kLimbBits | pair[1] << 1 << ~bit % kLimbBits) & kDigitMask;
      digits[i] = from_bits(digit | std::bit_cast<u64>(0x1p52)) - 0x1p52;
    }
    for (int i = 1; i < kColumns; ++i) digits[begin - i] = digits[end - 1 + i] = Vector{};
    return {digits, begin, end};
  }

  // Adds to kColumns columns from `at` on, and to the one above. A product is h 2^51 + l, with l within 2^50.
  // Added to 2^103 it rounds to h in the mantissa, and the rest is set into that of 2^52 as l + 2^51. The
  // next column gets h - 1 in return, so that no carry is negative.
  static void add_products(Vector* columns, i64 at, const Digits& x, const Digits& y) {
    const i64 begin = std::max(x.begin, at - y.end + 1), end = std::min(x.end, at + kColumns - y.begin);
    Words sums[kColumns + 1] = {};
    for (i64 i = begin; i < end; ++i) {
#pragma GCC unroll 4
      for (int k = 0; k < kColumns; ++k) {
        const Vector factor = y.values[at + k - i];
        const Vector high = Unit::multiply_add(x.values[i], factor, F::all(0x1p103));
        sums[k] += bits(Unit::multiply_add(x.values[i], factor, (0x1p103 + 0x1.8p52) - high));
        sums[k + 1] += bits(high);
      }
    }
    const u64 rows = std::max<i64>(end - begin, 0);
#pragma GCC unroll 5
    for (int k = 0; k <= kColumns; ++k) {
      const u64 excess =
          (k < kColumns ? std::bit_cast<u64>(0x1p52) : 0) + (k > 0 ? std::bit_cast<u64>(0x1p103) + 1 : 0);
      columns[at + k] = from_bits(bits(columns[at + k]) + sums[k] - rows * excess);
    }
  }

  static void carry(Vector* columns, i64 count) {
    Words sum{};
    for (i64 i = 0; i < count; ++i, sum >>= kDigitBits) {
      sum += bits(columns[i]);
      columns[i] = from_bits(sum & kDigitMask);
    }
  }

  // A limb has bits of two digits, or of three.
  static void join(const Limbs& out, Lanes lanes, const Vector* digits, u64 first_bit) {
    alignas(Words) u64 limbs[kMaxSchoolbookLimbs][Unit::kLanes];
    for (u64 i = 0, bit = first_bit; i < out.size; ++i, bit += kLimbBits) {
      const Vector* digit = digits + bit / kDigitBits;
      const u64 taken = kDigitBits - bit % kDigitBits;
      Words limb = bits(digit[0]) >> (kDigitBits - taken) | bits(digit[1]) << taken;
      if (taken + kDigitBits < kLimbBits) limb |= bits(digit[2]) << (taken + kDigitBits);
      std::memcpy(limbs[i], &limb, sizeof limb);
    }
    for (u64 lane = 0; lane < lanes.count; ++lane) {
      u64* item = out.item(lanes.first_item + lane);
#pragma GCC unroll 4
      for (u64 i = 0, size = out.size; i < size; ++i) item[i] = limbs[i][lane];
    }
  }
};

}  // namespace pidigits::cpu_ntt
