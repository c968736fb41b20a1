#include "bigint/multiply/gmp_multiplier.hpp"

#include <gmp.h>

#include <cmath>
#include <type_traits>
#include <vector>

namespace pidigits {
namespace {

static_assert(std::is_same_v<mp_limb_t, u64>);

// A product and the scratch of GMP's FFT, over the size of the product.
constexpr double kScratchPerLimb = 4.5;

// The limbs of a number between its lowest and highest that are not zero, and where they begin.
struct Core {
  const u64* data;
  mp_size_t size;
  i64 place = 0;

  explicit Core(const Limbs& x) : data(x.data), size(static_cast<mp_size_t>(x.size)) {
    while (size != 0 && data[size - 1] == 0) --size;
    for (; size != 0 && data[0] == 0; ++data, --size) ++place;
  }
};

// The product of two single numbers, to be added to the window `out` that begins at limb `first`.
struct Block {
  Limbs out;
  Term term;
  i64 first;

  void multiply(std::vector<u64>& limbs) {
    Core x(term.x);
    Core y(term.y);
    if (x.size < y.size) std::swap(x, y);
    limbs.resize(y.size == 0 ? 0 : x.size + y.size);
    if (y.size != 0) mpn_mul(limbs.data(), x.data, x.size, y.data, y.size);  // GMP notices a square
    first -= x.place + y.place;
  }

  void add(std::vector<u64>& limbs) const {
    const Limbs target = out.from(std::max<i64>(-first, 0));
    const Limbs source = Limbs{limbs.data(), limbs.size()}.from(std::max<i64>(first, 0)).low(target.size);
    if (source.size == 0) return;
    mpn_add(target.data, target.data, static_cast<mp_size_t>(target.size), source.data,
            static_cast<mp_size_t>(source.size));
  }
};

Block whole_block(const Product& product, const Term& term, u64 index) {
  return {product.out.items(index, 1), {term.x.items(index, 1), term.y.items(index, 1)}, product.first};
}

// Into how many parts each operand is cut, for at most `blocks` blocks with the least cost of each.
std::pair<u64, u64> choose_grid(const Term& term, u64 blocks) {
  std::pair<u64, u64> best{1, 1};
  const auto cost = [&](std::pair<u64, u64> grid) {
    return term.x.size / grid.first + term.y.size / grid.second;
  };
  if (term.x == term.y && blocks < 4) return best;  // a square costs two thirds of a product
  for (u64 parts = 1; parts <= blocks; ++parts) {
    if (cost({parts, blocks / parts}) < cost(best)) best = {parts, blocks / parts};
  }
  return best;
}

void cut(const Block& whole, u64 parts, std::vector<Block>& blocks) {
  const auto& [x, y] = whole.term;
  const auto [x_parts, y_parts] = choose_grid(whole.term, parts);
  const u64 x_step = ceil_div(x.size, x_parts);
  const u64 y_step = ceil_div(y.size, y_parts);
  for (u64 i = 0; i < x.size; i += x_step) {
    for (u64 j = 0; j < y.size; j += y_step) {
      const Term term{x.from(i).low(x_step), y.from(j).low(y_step)};
      const i64 first = whole.first - static_cast<i64>(i + j);
      if (first < static_cast<i64>(term.size()) && -first < static_cast<i64>(whole.out.size)) {
        blocks.push_back({whole.out, term, first});
      }
    }
  }
}

u64 total_size(std::span<const Product> products) {
  u64 total = 0;
  for (const Product& product : products) {
    total += product.out.count * (product.terms[0].size() + product.terms[1].size());
  }
  return total;
}

// Each term gets its share of the threads. The longest blocks come first, so that the threads end together.
std::vector<Block> cut_for_threads(std::span<const Product> products, int threads) {
  const double threads_per_limb = threads / static_cast<double>(total_size(products));
  std::vector<Block> blocks;
  for (const Product& product : products) {
    for (const Term& term : product.terms) {
      const u64 parts = std::max(1L, std::lround(threads_per_limb * static_cast<double>(term.size()) - 0.25));
      for (u64 index = 0; index < product.out.count && term.size() != 0; ++index) {
        cut(whole_block(product, term, index), parts, blocks);
      }
    }
  }
  std::ranges::stable_sort(blocks, std::greater{}, [](const Block& block) { return block.term.size(); });
  return blocks;
}

bool shared_by_items(std::span<const Product> products, int threads) {
  return products.front().out.count >= 4 * static_cast<u64>(threads);
}

}  // namespace

void gmp_multiply(std::span<const Product> products, int threads) {
  if (total_size(products) < kLimbsWorthThreads) threads = 1;
  const u64 count = products.front().out.count;
  for (const Product& product : products) {
    for (u64 index = 0; index < count; ++index) std::fill_n(product.out.item(index), product.out.size, 0);
  }
  std::vector<u64> limbs;
  if (shared_by_items(products, threads)) {
#pragma omp parallel for num_threads(threads) schedule(guided) firstprivate(limbs)
    for (u64 index = 0; index < count; ++index) {
      for (const Product& product : products) {
        for (const Term& term : product.terms) {
          Block block = whole_block(product, term, index);
          block.multiply(limbs);
          block.add(limbs);
        }
      }
    }
    return;
  }
  std::vector<Block> blocks = cut_for_threads(products, threads);
#pragma omp parallel for num_threads(threads) schedule(dynamic) firstprivate(limbs)
  for (Block& block : blocks) {
    block.multiply(limbs);
#pragma omp critical(pidigits_add_block)
    block.add(limbs);
  }
}

u64 gmp_scratch(std::span<const Product> products, int threads) {
  u64 held = 0;
  if (shared_by_items(products, threads)) {
    for (const Product& product : products) held = std::max(held, threads * product.full_size());
  } else {
    const std::vector<Block> blocks = cut_for_threads(products, threads);
    for (std::size_t i = 0; i < std::min<std::size_t>(threads, blocks.size()); ++i)
      held += blocks[i].term.size();
  }
  return static_cast<u64>(kScratchPerLimb * static_cast<double>(held));
}

}  // namespace pidigits
