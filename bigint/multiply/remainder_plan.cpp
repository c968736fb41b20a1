// Chooses how a long product is split, and what is traded for room.
#include <cmath>

#include "bigint/multiply/remainder_tables.hpp"
#include "bigint/multiply/remainders.hpp"

namespace pidigits {
namespace {

constexpr int kMinBits = 60;
constexpr double kSharedStepSeconds = 200e-6;  // to tell all ranks of a step, and to hear from them
constexpr u64 kDigitsPerLimbOfRoom = sizeof(u64) / sizeof(u32);

u64 coefficients(const Limbs& x, int bits) { return ceil_div(bits_of(x.size), bits); }

// The widest coefficients whose columns the primes hold.
int coefficient_bits(Products products) {
  const double terms = static_cast<double>(column_terms(products) + 2) * kLimbBits / kMinBits;
  return std::min(static_cast<int>((remainders::kMaxColumnBits - std::log2(terms)) / 2), kLimbBits);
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
  Search(Calculator& calculator, Products products, const Arenas& room)
      : calculator_(calculator),
        memory_(calculator.memory()),
        products_(products),
        schedule_(products),
        room_(room) {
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
      for (int choices = 0; choices < 16; ++choices) {
        plan.primes_at_once = primes;
        plan.copies_operands = (choices & 1) != 0;
        plan.copies_results = (choices & 2) != 0;
        plan.spills = (choices & 4) != 0;
        plan.digits_spill = (choices & 8) != 0;
        if (!is_possible(plan)) continue;
        measure(plan);
        if ((!best_ || plan.seconds_with_traffic() < best_->seconds_with_traffic()) && fits(plan))
          best_ = plan;
      }
    }
  }

  const std::optional<RemainderPlan>& best() const { return best_; }

 private:
  bool is_possible(const RemainderPlan& plan) const {
    if ((plan.copies_operands && spilled_operands_ == 0) || (plan.copies_results && spilled_results_ == 0) ||
        (plan.digits_spill && !memory_.may_spill())) {
      return false;
    }
    if (!memory_.has_far_tier()) return plan.spills == plan.digits_spill;
    // Ranks can share only what is far. A far result is written once, and so takes all primes at once.
    if (memory_.is_pooled() && spilled_operands_ + spilled_results_ != 0 &&
        (!plan.spills || plan.copies_operands || plan.copies_results))
      return false;
    const bool sums_far = plan.digits_spill || (spilled_results_ != 0 && !plan.copies_results);
    const u64 block_bytes = schedule_.slots.size() * plan.length() * sizeof(u32);
    return (!sums_far || plan.primes_at_once == ntt::kPrimes) &&
           (!plan.spills || (plan.digits_spill && block_bytes + kStageSlackBytes <=
                                                      calculator_.settings().memory.far.stage_bytes));
  }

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
      if (!is_far(product.out.data) || plan.copies_results)
        carries = std::max(carries, traits.combination_scratch(product.out));
      matrix_columns += blocks;
    }
    for (const Limbs& x : schedule_.operands) matrix_columns += plan.blocks_of(x);

    const u64 block_of_each_slot = schedule_.slots.size() * length / kDigitsPerLimbOfRoom;
    plan.sizes = {.tables = RemainderTables::size(plan.blocks) + products_.size(),
                  .carries = carries,
                  .remainders = plan.blocks * block_of_each_slot,
                  .fetched = plan.spills && !memory_.has_far_tier() ? block_of_each_slot : 0,
                  .digits = (plan.primes_at_once - 1) * digits / kDigitsPerLimbOfRoom,
                  .fractions = rounds == 1 ? 0 : digits / sizeof(u64),
                  .operands = plan.copies_operands ? spilled_operands_ : 0,
                  .results = plan.copies_results ? spilled_results_ : 0};

    const RemainderCosts& costs = traits.remainder_costs;
    const auto column_passes =
        static_cast<double>(ceil_div(plan.stages - ntt::kRowStages, ntt::kMaxPassStages));
    const u64 ranks = plan.spills ? calculator_.settings().memory.far.ranks : 1;
    const double shared = static_cast<double>(matrix_columns * plan.blocks * length) * costs.matrix_weight +
                          costs.column_sum * static_cast<double>(rounds * limbs);
    // The rank with the most blocks decides.
    plan.seconds = costs.setup + shared / static_cast<double>(ranks) +
                   static_cast<double>(transforms * ceil_div(plan.blocks, ranks) * length) *
                       (costs.transform + column_passes * costs.column_pass);
    if (ranks > 1) plan.seconds += kSharedStepSeconds * static_cast<double>(ntt::kPrimes * (transforms + 1));

    // A remainder is written and fetched, or stored and read. A digit is written and read, and so is its
    // fraction. The last prime's digits stay with its remainders.
    const u64 remainder_bytes =
        plan.spills ? ntt::kPrimes * transforms * plan.blocks * length * sizeof(u32) : 0;
    const u64 digit_bytes = (plan.spills ? ntt::kPrimes : ntt::kPrimes - 1) * digits *
                            (sizeof(u32) + (memory_.has_far_tier() ? 0 : 1));
    const u64 result_passes = plan.copies_results || memory_.has_far_tier() ? 1 : 3 * rounds - 1;
    plan.spill_traffic = sizeof(u64) * (spilled_operands_ * (plan.copies_operands ? 1 : ntt::kPrimes) +
                                        spilled_results_ * result_passes) +
                         2 * (remainder_bytes + (plan.digits_spill ? digit_bytes : 0));
    plan.traffic_seconds = memory_.spill_byte_seconds() * static_cast<double>(plan.spill_traffic);
  }

  // In the order in which they are allocated.
  bool fits(const RemainderPlan& plan) const {
    const auto& [tables, carries, remainders, fetched, digits, fractions, operands, results] = plan.sizes;
    const auto on_device = [](bool spills, u64 size) { return spills ? 0 : size; };
    return room_.device.holds({on_device(plan.spills, remainders), on_device(plan.digits_spill, digits),
                               on_device(plan.digits_spill, fractions), operands, results, fetched, carries,
                               tables}) &&
           (!plan.digits_spill || room_.spill.holds({plan.spills ? remainders : 0, digits, fractions}));
  }

  Calculator& calculator_;
  const Memory& memory_;
  Products products_;
  Schedule schedule_;
  const Arenas& room_;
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

std::optional<RemainderPlan> plan_remainders(Calculator& calculator, Products products, const Arenas& room) {
  const int bits = coefficient_bits(products);
  if (bits < kMinBits) return std::nullopt;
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

  Search search(calculator, products, room);
  for (int stages = ntt::kRowStages; stages <= ntt::kMaxStages; ++stages) {
    const u64 blocks = ceil_div(columns, u64{remainders::kLeaf} << stages);
    if (blocks <= remainders::kMaxBlocks) search.try_trades({bits, stages, blocks, wrap_start});
    if (blocks <= 2) break;
  }
  return search.best();
}

}  // namespace pidigits
