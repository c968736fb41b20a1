#include "bigint/multiply/blocks.hpp"

#include <array>
#include <bit>
#include <map>

#include "bigint/multiply/planner.hpp"

namespace pidigits {
namespace {

constexpr u64 kMinBlockLimbs = 32;

// The product of a pair of blocks, and the sum of a diagonal of them.
u64 part_size(u64 block) { return 2 * block; }
u64 sum_size(u64 block) { return 2 * block + 1; }

// Diagonal d holds the pairs of block i of x and block d - i of y. These are those that reach the window.
struct Diagonals {
  u64 first, end;

  Diagonals(const Product& product, u64 block)
      : first(std::max<u64>(product.first / block, 1) - 1),
        end(ceil_div(product.first + product.out.size, block)) {}
};

// The blocks of x that have a partner on a diagonal.
struct Partners {
  u64 first, end;

  Partners(const Term& term, u64 block, u64 diagonal)
      : first(diagonal + 1 - std::min(diagonal + 1, ceil_div(term.y.size, block))),
        end(std::max(first, std::min(diagonal + 1, ceil_div(term.x.size, block)))) {}
};

u64 count_pairs(const Product& product, u64 block) {
  u64 pairs = 0;
  for (auto [diagonal, end] = Diagonals(product, block); diagonal < end; ++diagonal) {
    for (const Term& term : product.terms) {
      const Partners partners(term, block, diagonal);
      pairs += partners.end - partners.first;
    }
  }
  return pairs;
}

class BlockSum {
 public:
  BlockSum(Calculator& calculator, const Product& product, u64 block, bool sums_far)
      : calculator_(calculator),
        product_(product),
        block_(block),
        scratch_(std::invoke(sums_far ? &Memory::allocate_spilled : &Memory::allocate_on_device,
                             calculator.memory(), part_size(block) + sum_size(block))),
        sum_(scratch_.top(sum_size(block))) {}

  // Pairs are summed on the device, from the lowest diagonal up. After each diagonal the sum's lower half is
  // final and leaves for `out`, which may have spilled and is written only once.
  void run() {
    const u64 first = product_.first;
    calculator_.zero(sum_);
    for (auto [diagonal, end] = Diagonals(product_, block_); diagonal < end; ++diagonal) {
      for (const Term& term : product_.terms) add_diagonal(term, diagonal);
      const u64 start = std::max(diagonal * block_, first);
      const Limbs settled = sum_.low(block_).from(start - diagonal * block_);
      calculator_.combine({product_.out.from(start - first).low(settled.size), {settled}});
      // The rest moves down in three steps, since a copy must not overlap its source.
      calculator_.combine({sum_.low(block_), {sum_.from(block_).low(block_)}});
      calculator_.combine({sum_.from(block_).low(block_), {sum_.top(1)}});
      calculator_.zero(sum_.top(1));
    }
  }

 private:
  // A rehearsal must stay quick however many pairs there are. So it takes the pairs between a diagonal's ends
  // together, and goes through each shape of pair only once.
  void add_diagonal(const Term& term, u64 diagonal) {
    const u64 place = diagonal * block_;
    const u64 start = std::max<u64>(place, product_.first);
    const auto [first, end] = Partners(term, block_, diagonal);
    for (u64 i = first, alike = 1; i < end; i += alike) {
      alike = calculator_.is_rehearsal() && i != first && i + 1 != end ? end - 1 - i : 1;
      const Term pair{term.x.from(i * block_).low(block_), term.y.from(place - i * block_).low(block_)};
      const u64 stop = std::min(place + pair.size(), product_.first + product_.out.size);
      if (stop <= start) continue;
      const Product part{scratch_.low(stop - start), {pair}, static_cast<i64>(start - place)};
      if (!calculator_.is_rehearsal()) {
        add_pair(part);
        continue;
      }
      const auto [known, is_new] =
          rehearsed_.try_emplace({std::bit_cast<u64>(&term), pair.x.size, pair.y.size, start - place,
                                  stop - start, pair.x == pair.y});
      if (is_new) {
        const Totals before = calculator_.totals();
        add_pair(part);
        known->second = calculator_.totals() - before;
      }
      calculator_.count_work(known->second * (alike - (is_new ? 1 : 0)));
    }
  }

  void add_pair(const Product& part) {
    plan_and_multiply(calculator_, {&part, 1});
    const Limbs target = sum_.from(part.first);
    calculator_.combine({target, {target}, {part.out}});
  }

  Calculator& calculator_;
  const Product& product_;
  u64 block_;
  Buffer scratch_;
  Limbs sum_;
  std::map<std::array<u64, 6>, Totals> rehearsed_;
};

}  // namespace

// The longest block that fits need not be the best, since shorter ones leave room for faster ways.
std::optional<BlockPlan> plan_blocks(Calculator& calculator, const Product& product) {
  const Term term = std::ranges::max(product.terms, {}, &Term::size);
  const Limbs longer = term.x.size < term.y.size ? term.y : term.x;
  const Limbs other = term.x.size < term.y.size ? term.x : term.y;
  std::optional<BlockPlan> best;
  for (u64 blocks = 2; longer.size / blocks >= kMinBlockLimbs; blocks += 1 + blocks / 6) {
    const u64 block = ceil_div(longer.size, blocks);
    Arenas trial = calculator.memory().arenas();
    const bool sums_far = calculator.memory().has_far_tier() && calculator.memory().is_long(block);
    if (!(sums_far ? trial.spill : trial.device).take(part_size(block) + sum_size(block))) continue;
    const Term pair{longer.low(block), other.top(block)};  // two operands, even for a square
    const Product sample{{sums_far ? far_address(0) : nullptr, pair.size()}, {pair}};
    const bool uncut = calculator.estimate_uncut({&sample, 1}, trial.device).has_value();
    if (const std::optional<double> seconds = seconds_whole(calculator, sample, trial)) {
      // A far sum is read and written for each pair, and about twice more for each diagonal.
      const double adding = sums_far ? 7 * sizeof(u64) * static_cast<double>(pair.size()) *
                                           calculator.memory().spill_byte_seconds()
                                     : 0;
      const double total = (*seconds + adding) * static_cast<double>(count_pairs(product, block));
      if (!best || total < best->seconds) best = {block, total, sums_far};
      if (uncut ? total > best->seconds : sums_far && total > 3 * best->seconds) break;
    }
  }
  return best;
}

void multiply_in_blocks(Calculator& calculator, const Product& product, const BlockPlan& plan) {
  BlockSum(calculator, product, plan.block, plan.sums_far).run();
}

}  // namespace pidigits
