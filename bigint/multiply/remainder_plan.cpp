// Chooses how a long product is split, and what is traded for room.
#include <cmath>

#include "bigint/multiply/remainder_tables.hpp"
#include "bigint/multiply/remainders.hpp"

namespace pidigits {
namespace {

constexpr int kFewestBits = 60;
constexpr u64 kDigitsPerLimbOfRoom = sizeof(u64) / sizeof(u32);

u64 coefficients(const Limbs& x, int bits) { return ceil_div(bits_of(x.size), bits); }

// The widest coefficients whose columns the primes hold.
int coefficient_bits(Products products) {
  const double terms = static_cast<double>(column_terms(products) + 2) * kLimbBits / kFewestBits;
  return std::min(static_cast<int>((remainders::kMostColumnBits - std::log2(terms)) / 2), kLimbBits);
}

// The columns of the longest whole product.
u64 whole_columns(Products products, int bits) {
  u64 columns = 0;
  for (const Product& product : products) {
    for (const Term& term : product.terms) {
      columns = std::max(columns, coefficients(term.x, bits) + coefficients(term.y, bits));
    }
  }
  return columns;
}

class Search {
 public:
  Search(Calculator& calculator, Products products, const Arena& device)
      : calculator_(calculator), products_(products), schedule_(products), device_(device) {
    for (const Limbs& x : schedule_.operands) {
      if (calculator.memory().is_spilled(x)) spilled_operands_ += round_up(x.size, Arena::kAlignment);
    }
    for (const Product& product : products) {
      if (calculator.memory().is_spilled(product.out))
        spilled_results_ += round_up(product.out.size, Arena::kAlignment);
    }
  }

  // Tries every trade of time for room, for one way to split the products.
  void try_trades(RemainderPlan plan) {
    for (const int primes : {5, 3, 2, 1}) {
      for (int choices = 0; choices < 8; ++choices) {
        plan.primes_at_once = primes;
        plan.copies_operands = (choices & 1) != 0;
        plan.copies_results = (choices & 2) != 0;
        plan.spills = (choices & 4) != 0;
        if ((plan.copies_operands && spilled_operands_ == 0) ||
            (plan.copies_results && spilled_results_ == 0) ||
            (plan.spills && calculator_.settings().memory.most.spill == 0)) {
          continue;
        }
        measure(plan);
        if ((!best_ || plan.seconds_with_traffic() < best_->seconds_with_traffic()) && fits(plan))
          best_ = plan;
      }
    }
  }

  const std::optional<RemainderPlan>& best() const { return best_; }

 private:
  // Fills in the sizes, the seconds and the traffic.
  void measure(RemainderPlan& plan) const {
    const BackendTraits& traits = calculator_.settings().traits;
    const u64 length = plan.length();
    const u64 rounds = ceil_div(ntt::kPrimes, plan.primes_at_once);
    const u64 transforms = schedule_.operands.size() + products_.size();
    u64 digits = 0, limbs = 0, carries = 0, matrix_columns = 0;
    for (const Product& product : products_) {
      const u64 blocks = plan.window_of(product).blocks;
      digits += blocks * length;
      limbs += product.out.size;
      carries = std::max(carries, traits.combination_scratch(product.out));
      matrix_columns += blocks;
    }
    for (const Limbs& x : schedule_.operands) matrix_columns += plan.blocks_of(x);

    const u64 block_of_each_slot = schedule_.slots.size() * length / kDigitsPerLimbOfRoom;
    plan.sizes = {.tables = RemainderTables::size(plan.blocks) + products_.size(),
                  .carries = carries,
                  .remainders = plan.blocks * block_of_each_slot,
                  .fetched = plan.spills ? block_of_each_slot : 0,
                  .digits = (plan.primes_at_once - 1) * digits / kDigitsPerLimbOfRoom,
                  .fractions = rounds == 1 ? 0 : digits / sizeof(u64),
                  .operands = plan.copies_operands ? spilled_operands_ : 0,
                  .results = plan.copies_results ? spilled_results_ : 0};

    const RemainderCosts& costs = traits.remainder_costs;
    const auto column_passes =
        static_cast<double>(ceil_div(plan.stages - ntt::kRowStages, ntt::kMostPassStages));
    const double per_point =
        static_cast<double>(transforms) * (costs.transform + column_passes * costs.column_pass) +
        static_cast<double>(matrix_columns) * costs.matrix_weight;
    const u64 busy_blocks =
        round_up(plan.spills ? 1 : plan.blocks, costs.blocks_at_once) * (plan.spills ? plan.blocks : 1);
    plan.seconds = costs.setup + per_point * static_cast<double>(busy_blocks * length) +
                   costs.column_sum * static_cast<double>(rounds * limbs);

    // A remainder is written and fetched, or stored and read. A digit is written and read, and so is its
    // fraction.
    const u64 spilled_remainders =
        2 * sizeof(u32) * transforms * plan.blocks * length + 2 * (sizeof(u32) + 1) * digits;
    plan.spill_traffic = sizeof(u64) * (spilled_operands_ * (plan.copies_operands ? 1 : ntt::kPrimes) +
                                        spilled_results_ * (plan.copies_results ? 1 : 3 * rounds - 1)) +
                         (plan.spills ? ntt::kPrimes * spilled_remainders : 0);
  }

  // In the order in which they are allocated.
  bool fits(const RemainderPlan& plan) const {
    const auto& [tables, carries, remainders, fetched, digits, fractions, operands, results] = plan.sizes;
    if (!plan.spills)
      return device_.holds({remainders, digits, fractions, operands, results, fetched, carries, tables});
    return calculator_.memory().spill_arena().holds({remainders, digits, fractions}) &&
           device_.holds({operands, results, fetched, carries, tables});
  }

  Calculator& calculator_;
  Products products_;
  Schedule schedule_;
  const Arena& device_;
  u64 spilled_operands_ = 0, spilled_results_ = 0;  // limbs
  std::optional<RemainderPlan> best_;
};

}  // namespace

RemainderPlan::Window RemainderPlan::window_of(const Product& product) const {
  const u64 first = bits_of(product.first) / bits;
  const u64 end = ceil_div(bits_of(product.first + product.out.size), bits);
  const u64 shifted = first - wrap_start.value_or(0);
  const u64 columns = std::min(end - first, blocks * length() - shifted);
  return {shifted, columns, static_cast<int>(bits_of(product.first) % bits), shifted / length(),
          ceil_div(shifted + columns, length()) - shifted / length()};
}

std::optional<RemainderPlan> plan_remainders(Calculator& calculator, Products products, const Arena& device) {
  const int bits = coefficient_bits(products);
  if (bits < kFewestBits) return std::nullopt;
  // A sum of two terms may carry into a limb above them.
  u64 columns = whole_columns(products, bits) + 2;
  std::optional<i64> wrap_start;
  if (const auto& [out, terms, first] = products.front();
      products.size() == 1 && terms[1].size() == 0 && terms[0].x.size > terms[0].y.size) {
    const u64 shorter = coefficients(terms[0].y, bits);
    if (const u64 wrapped = coefficients(out, bits) + shorter + 1; wrapped < columns) {
      columns = wrapped;
      wrap_start = bits_of(first) / bits - static_cast<i64>(shorter - 1);
    }
  }

  Search search(calculator, products, device);
  for (int stages = ntt::kRowStages; stages <= ntt::kMostStages; ++stages) {
    const u64 blocks = ceil_div(columns, u64{remainders::kLeaf} << stages);
    if (blocks <= remainders::kMostBlocks) search.try_trades({bits, stages, blocks, wrap_start});
    if (blocks <= 2) break;
  }
  return search.best();
}

}  // namespace pidigits
