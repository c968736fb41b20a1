#include "bigint/multiply/gmp_multiplier.hpp"

#include <cmath>
#include <mutex>
#include <type_traits>
#include <vector>

#include "kernels/limbs/cpu.hpp"
#include "kernels/limbs/gmp_words.hpp"
#include "platform/profile.hpp"

namespace pidigits {
namespace {

static_assert(std::is_same_v<mp_limb_t, u64>);

// What GMP allocates for its FFT, over the size of the product. A product with an operand of up to
// kMaxStackLimbs takes only a little of the stack.
constexpr double kOwnMemoryPerLimb = 3.5;
constexpr u64 kMaxStackLimbs = 512;

// Less work than this is done sooner by one thread.
constexpr u64 kLimbsWorthThreads = 2048;

// The limbs of a number between its lowest and highest that are not zero, and where they begin.
struct Core {
  const u64* data;
  mp_size_t size;
  i64 place = 0;

  explicit Core(const Limbs& x) : data(x.data), size(gmp_size(x.size)) {
    while (size != 0 && data[size - 1] == 0) --size;
    for (; size != 0 && data[0] == 0; ++data, --size) ++place;
  }
};

// The product of two single numbers, to be added to the window `out` that begins at limb `first`.
struct BlockProduct {
  Limbs out;
  Term term;
  i64 first;

  // Into `scratch`, which has the term's size. Returns the limbs of the product, which then begin at `first`.
  Limbs multiply(u64* scratch) {
    Core x(term.x);
    Core y(term.y);
    if (x.size < y.size) std::swap(x, y);
    if (y.size == 0) return {};
    mpn_mul(scratch, x.data, x.size, y.data, y.size);  // GMP notices a square
    first -= x.place + y.place;
    return {scratch, static_cast<u64>(x.size + y.size)};
  }

  void add(const Limbs& product) const {
    const Limbs target = out.from(std::max<i64>(-first, 0));
    const Limbs source = product.from(std::max<i64>(first, 0)).low(target.size);
    if (source.size == 0) return;
    mpn_add(target.data, target.data, gmp_size(target.size), source.data, gmp_size(source.size));
  }
};

BlockProduct whole_block(const Product& product, const Term& term, u64 index) {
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

void cut(const BlockProduct& whole, u64 parts, std::vector<BlockProduct>& blocks) {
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

u64 total_size(Products products) {
  u64 total = 0;
  for (const Product& product : products) {
    total += product.out.count * (product.terms[0].size() + product.terms[1].size());
  }
  return total;
}

// Each term gets its share of the threads. The longest blocks come first, so that the threads end together.
std::vector<BlockProduct> cut_for_threads(Products products, int threads) {
  const double threads_per_limb = threads / static_cast<double>(total_size(products));
  std::vector<BlockProduct> blocks;
  for (const Product& product : products) {
    for (const Term& term : product.terms) {
      const u64 parts =
          std::max<i64>(1, std::llround(threads_per_limb * static_cast<double>(term.size()) - 0.25));
      for (u64 index = 0; index < product.out.count && term.size() != 0; ++index) {
        cut(whole_block(product, term, index), parts, blocks);
      }
    }
  }
  std::ranges::stable_sort(blocks, std::greater{},
                           [](const BlockProduct& block) { return block.term.size(); });
  return blocks;
}

// How a group of products is dealt out to the threads.
struct Deal {
  int threads;
  std::vector<BlockProduct> blocks;  // none where each thread takes whole items
  u64 workers;
  u64 pitch = 0;  // the scratch of each worker
  u64 shorter = 0;

  Deal(Products products, int max_threads)
      : threads(total_size(products) < kLimbsWorthThreads ? 1 : max_threads), workers(threads) {
    const auto include = [&](const Term& term) {
      pitch = std::max(pitch, round_up(term.size(), cpu::kCacheLineLimbs));
      shorter = std::max(shorter, term.shorter());
    };
    if (threads == 1 || products.front().out.count >= 4 * workers) {
      for (const Product& product : products) std::ranges::for_each(product.terms, include);
      return;
    }
    blocks = cut_for_threads(products, threads);
    workers = std::min<u64>(workers, blocks.size());
    std::ranges::for_each(blocks, include, &BlockProduct::term);
  }
};

// GMP counts the bits of a transform in an mp_size_t, and takes small multiples of an operand's limbs in one.
// It cuts an operand that is 8 times as long as the other, so no transform has over 9 times the shorter.
bool gmp_can_count(Products products, const Deal& deal) {
  const auto is_short = [](const Product& product) { return product.full_size() <= kMaxGmpSize / 16; };
  return std::ranges::all_of(products, is_short) &&
         std::min(deal.pitch, 9 * deal.shorter) <= kMaxGmpSize / kLimbBits;
}

void multiply_by_gmp(Products products, const Limbs& scratch, int threads) {
  Deal deal(products, threads);
  const u64 count = products.front().out.count;
  const auto clear = [&](u64 item) {
    for (const Product& product : products) std::fill_n(product.out.item(item), product.out.size, 0);
  };
  if (deal.blocks.empty()) {
    return cpu::for_each_item(deal.threads, count, deal.pitch * deal.shorter, [&](u64 item, int worker) {
      clear(item);
      for (const Product& product : products) {
        for (const Term& term : product.terms) {
          BlockProduct block = whole_block(product, term, item);
          block.add(block.multiply(scratch.data + worker * deal.pitch));
        }
      }
    });
  }
  for (u64 item = 0; item < count; ++item) clear(item);
  std::mutex adding;
  parallel_for(deal.threads, deal.blocks.size(), [&](u64 index, int worker) {
    BlockProduct& block = deal.blocks[index];
    const Limbs product = block.multiply(scratch.data + worker * deal.pitch);
    const std::scoped_lock lock(adding);
    block.add(product);
  });
}

}  // namespace

// Fitted to a Xeon of 2.6 GHz: the schoolbook, Toom's methods, and the FFT.
double GmpMultiplier::seconds_for(u64 longer, u64 shorter) {
  const auto n = static_cast<double>(shorter);
  return static_cast<double>(longer) *
         std::min({0.7e-9 * n, 4.4e-9 * std::sqrt(n), 32e-9 * std::log2(n + 1)});
}

std::optional<Estimate> GmpMultiplier::estimate(Products products) const {
  const Deal deal(products, threads_);
  if (!gmp_can_count(products, deal)) return std::nullopt;
  Estimate estimate{.scratch = deal.workers * deal.pitch};
  if (deal.shorter > kMaxStackLimbs) {
    estimate.own_memory = static_cast<u64>(kOwnMemoryPerLimb * static_cast<double>(estimate.scratch));
  }
  const auto add_time = [&](const Term& term, u64 count) {
    estimate.seconds += static_cast<double>(count) *
                        seconds_for(term.size() - term.shorter(), term.shorter()) /
                        static_cast<double>(deal.workers);
  };
  for (const BlockProduct& block : deal.blocks) add_time(block.term, 1);
  for (const Product& product : deal.blocks.empty() ? products : Products{}) {
    for (const Term& term : product.terms) add_time(term, product.out.count);
  }
  return estimate;
}

Multiplier::Kernel GmpMultiplier::load(Backend& /*backend*/) const {
  return [this](Products products, const Limbs& scratch, const Spectrum& /*kept*/) {
    run_cpu_kernel("cpu_gmp", [&] { multiply_by_gmp(products, scratch, threads_); });
  };
}

}  // namespace pidigits
