// A product that no single transform holds: schoolbook multiplication whose digits are blocks of limbs.
#include "bigint/multiply/planner.hpp"
#include "kernels/ntt/shape.hpp"
#include "platform/error.hpp"

namespace pidigits {
namespace {

constexpr u64 kMostBlocks = 64;  // of an operand; the cost grows with their square

// The limbs of the blocks into which long operands are cut, and of the tiles of blocks that are multiplied
// together.
struct Cut {
  u64 block, tile;
};

// The pairs of blocks in one tile, each with the part of its product that falls in the window.
struct Tile {
  std::vector<Product> pairs;
  std::vector<u64> places;  // where each part belongs in the whole product

  Tile(const Product& whole, const Term& term, u64 x_first, u64 y_first, Cut cut, const Limbs& parts) {
    const u64 first = whole.first;
    for (u64 j = y_first; j < y_first + cut.tile; j += cut.block) {
      for (u64 i = x_first; i < x_first + cut.tile; i += cut.block) {
        const Term pair{term.x.from(i).low(cut.block), term.y.from(j).low(cut.block)};
        const u64 start = std::max(i + j, first);
        const u64 stop = std::min(i + j + pair.size(), first + whole.out.size);
        if (stop <= start) continue;
        const Limbs part = parts.from(2 * cut.block * pairs.size()).low(stop - start);
        pairs.push_back({part, {pair}, static_cast<i64>(start - i - j)});
        places.push_back(start);
      }
    }
  }
};

// The products of a tile's pairs, and the sum of a diagonal of tiles.
u64 parts_size(Cut cut) { return 2 * cut.tile * (cut.tile / cut.block); }
u64 sum_size(Cut cut) { return 2 * cut.tile + 1; }

// The longest block of which a pair can be multiplied; it fills half a transform exactly. Where there is
// room, tiles of two blocks by two share their transforms.
Cut choose_cut(Calculator& calculator, const Product& product) {
  const Term term = std::ranges::max(product.terms, {}, &Term::size);
  const u64 longer = std::max(term.x.size, term.y.size);
  for (u64 blocks = 2; blocks <= kMostBlocks; ++blocks) {
    const u64 block = ntt::Shape::holding(ceil_div(longer, blocks)).length();
    const Term pair{term.x.low(block), term.y.top(block)};  // two operands, even for a square
    const Product sample{{nullptr, pair.size()}, {pair}};
    const std::optional<Estimate> estimate = calculator.estimate_uncut({&sample, 1});
    if (block >= longer || !estimate) continue;
    const u64 scratch = estimate->memory();
    // A tile of four pairs holds five spectra, where one pair holds two.
    for (const auto& [cut, spectra] :
         {std::pair{Cut{block, 2 * block}, scratch / 2 * 5}, {{block, block}, scratch}}) {
      Arena trial = calculator.memory().device_arena();
      if (trial.take(parts_size(cut) + sum_size(cut)) && spectra <= trial.room()) return cut;
    }
  }
  throw ResourceError("not enough memory for a product");
}

}  // namespace

// Tiles are summed on the device, from the lowest diagonal up. After each diagonal the sum's lower half is
// final and leaves for `out`, which may be in the host's memory and is written only once.
void multiply_in_blocks(Calculator& calculator, const Product& product) {
  const Cut cut = choose_cut(calculator, product);
  const u64 first = product.first;
  const u64 end = first + product.out.size;
  const Buffer scratch = calculator.memory().allocate_on_device(parts_size(cut) + sum_size(cut));
  const Limbs parts = scratch.low(parts_size(cut));
  const Limbs sum = scratch.top(sum_size(cut));
  calculator.zero(sum);
  const u64 lowest = (std::max(first / cut.tile, u64{1}) - 1) * cut.tile;  // of those that reach the window
  for (u64 diagonal = lowest; diagonal < end; diagonal += cut.tile) {
    for (const Term& term : product.terms) {
      for (u64 corner = 0; corner <= diagonal && corner < term.x.size; corner += cut.tile) {
        const Tile tile(product, term, corner, diagonal - corner, cut, parts);
        plan_and_multiply(calculator, tile.pairs);
        for (std::size_t k = 0; k < tile.pairs.size(); ++k) {
          const Limbs target = sum.low(end - diagonal).from(tile.places[k] - diagonal);
          calculator.combine({target, {target}, {tile.pairs[k].out}});
        }
      }
    }
    const u64 start = std::max(diagonal, first);
    const Limbs settled = sum.low(cut.tile).from(start - diagonal);
    calculator.combine({product.out.from(start - first).low(settled.size), {settled}});
    // The rest moves down in three steps, since a copy must not overlap its source.
    calculator.combine({sum.low(cut.tile), {sum.from(cut.tile).low(cut.tile)}});
    calculator.combine({sum.from(cut.tile).low(cut.tile), {sum.top(1)}});
    calculator.zero(sum.top(1));
  }
}

}  // namespace pidigits
