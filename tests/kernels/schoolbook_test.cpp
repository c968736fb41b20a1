// The schoolbook's index maps, with loops for the lanes and for the tensor cores' instruction.
#include "kernels/limbs/byte_matrices.h"

#include "support/numbers.hpp"

namespace pidigits::test {
namespace {

using schoolbook::kBytePairs;
using schoolbook::kLanes;

struct WarpRegisters {
  schoolbook::YFragment y[kLanes];
  schoolbook::XFragment x[kLanes][kBytePairs];
  schoolbook::SumFragment sums[kLanes][kBytePairs];

  // mma.m16n8k32, as the PTX manual lays out its three matrices.
  void multiply_add(int pair) {
    for (int row = 0; row < 16; ++row) {
      for (int column = 0; column < 8; ++column) {
        u32& sum = sums[row % 8 * 4 + column / 2][pair].sums[row / 8 * 2 + column % 2];
        for (int k = 0; k < 32; ++k) {
          const u32 y_word = y[row % 8 * 4 + k % 16 / 4].words[k / 16 * 2 + row / 8];
          const u32 x_word = x[column * 4 + k % 16 / 4][pair].words[k / 16];
          sum += (y_word >> k % 4 * 8 & 0xff) * (x_word >> k % 4 * 8 & 0xff);
        }
      }
    }
  }
};

// The sum of one tile's columns, each at its place.
mpz_class tile_of_product(const Term& term, u64 segment, int tile) {
  const u64 place = segment + tile * schoolbook::kTileLimbs;
  const auto reach = schoolbook::reach_of(term.x, term.y, 0, segment);
  const auto shifts = shifts_of(reach, tile);
  WarpRegisters warp{};
  schoolbook::Operands operands{};
  for (int first = shifts.first; first < shifts.end; first += schoolbook::kLoadedShifts) {
    const int end = std::min(first + schoolbook::kLoadedShifts, shifts.end);
    for (int lane = 0; lane < kLanes; ++lane) load_operands(&operands, reach, {first, end}, lane);
    for (int shift = 0; shift < end - first; shift += schoolbook::kStepLimbs) {
      for (int lane = 0; lane < kLanes; ++lane) {
        for (int word = 0; word < 4; ++word)  // as ldmatrix does
          warp.y[lane].words[word] = y_words(&operands, tile, shift, 8 * word + lane / 4)[lane % 4];
        x_fragments(&operands, shift, lane, warp.x[lane]);
      }
      for (int pair = 0; pair < kBytePairs; ++pair) warp.multiply_add(pair);
    }
  }
  mpz_class sum;
  for (int limb = 0; limb < schoolbook::kTileLimbs; ++limb) {
    const Column column = column_of_bytes(warp.sums[limb % kLanes], limb / kLanes);
    sum = sum + shifted(mpz_class(column.low) + shifted(mpz_class(column.middle), kLimbBits),
                        bits_of(place + limb));
  }
  return sum;
}

Limbs limbs_of(mpz_class& x, u64 size) {
  return {mpz_limbs_modify(x.get_mpz_t(), static_cast<mp_size_t>(size)), mpz_size(x.get_mpz_t())};
}

}  // namespace

TEST_CASE("The tiles of byte matrices add up to the product", "[schoolbook]") {
  Numbers numbers(51);
  for (const auto& [x_size, y_size] :
       {std::pair<u64, u64>{1, 1}, {1, 300}, {3, 61}, {4, 125}, {5, 128}, {64, 64}, {65, 129}, {170, 201}}) {
    for (const Pattern pattern : {Pattern::random, Pattern::all_ones}) {
      CAPTURE(x_size, y_size, pattern);
      mpz_class x = numbers.number(x_size, pattern);
      mpz_class y = numbers.number(y_size, pattern);
      const Term term{limbs_of(x, x_size), limbs_of(y, y_size)};
      mpz_class sum;
      for (u64 segment = 0; segment <= x_size + y_size; segment += kLongSegmentLimbs) {
        for (int tile = 0; tile < schoolbook::kTiles; ++tile)
          sum = sum + tile_of_product(term, segment, tile);
      }
      REQUIRE(sum == x * y);
    }
  }
  STATIC_REQUIRE(2 * schoolbook::kMaxLimbs * sizeof(u64) * 0xff * 0xff < u64{1} << 31);
}

}  // namespace pidigits::test
