// Chooses how a long product is split, and what is traded for room.
#include <cmath>

#include "bigint/multiply/remainder_tables.hpp"
#include "bigint/multiply/remainders.hpp"

namespace pidigits {
namespace {

constexpr int kMinBits = 60;
constexpr double kSharedStepSeconds = 200e-6;  // to tell all ranks of a step, and to hear from them
constexpr u64 kResiduesPerLimb = sizeof(u64) / sizeof(u32);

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
    const auto note = [&](const Limbs& x, u64& spilled, Totals& moving) {
      moving = moving + calculator.cost_of_moving({x});
      if (memory_.tier_of(x) != Memory::kDevice) spilled += round_up(x.size, Arena::kAlignment);
      is_shared_ |= memory_.ranks_at(x) > 1;
    };
    for (const Limbs& x : schedule_.operands) note(x, spilled_operands_, moving_operands_);
    for (const Product& product : products) note(product.out, spilled_results_, moving_results_);
  }

  // Tries every trade of time for room, for one way to split the products.
  void try_trades(RemainderPlan plan) {
    for (plan.residue_tier = 0; plan.residue_tier < memory_.open_tiers(); ++plan.residue_tier) {
      for (plan.remainder_tier = 0; plan.remainder_tier <= plan.residue_tier; ++plan.remainder_tier) {
        for (int copies = 0; copies < 4; ++copies) {
          plan.copies_operands = (copies & 1) != 0;
          plan.copies_results = (copies & 2) != 0;
          try_primes(plan);
        }
      }
    }
  }

  const std::optional<RemainderPlan>& best() const { return best_; }

 private:
  // Fewer at once take less room and more time.
  void try_primes(RemainderPlan& plan) {
    for (const int primes : {5, 3, 2, 1}) {
      plan.primes_at_once = primes;
      if (!is_possible(plan)) return;
      measure(plan);
      if (best_ && plan.cost.seconds >= best_->cost.seconds) return;
      if (!fits(plan)) continue;
      best_ = plan;
      return;
    }
  }

  bool streams_sums(const RemainderPlan& plan) const {
    const auto is_streamed = [&](const Product& product) {
      return !plan.copies_results && is_external(product.out.data);
    };
    return memory_.tier(plan.residue_tier).is_external() || std::ranges::any_of(products_, is_streamed);
  }

  bool is_possible(const RemainderPlan& plan) const {
    if ((plan.copies_operands && spilled_operands_ == 0) || (plan.copies_results && spilled_results_ == 0))
      return false;
    const Tier& remainders = memory_.tier(plan.remainder_tier);
    // Ranks can share only what lies in their pool.
    if (is_shared_ && (!remainders.is_external() || plan.copies_operands || plan.copies_results))
      return false;
    // A streamed sum is written once, and so takes all primes at once. A piece holds a block of each slot.
    const u64 block_bytes = schedule_.slots.size() * plan.length() * sizeof(u32);
    return (!streams_sums(plan) || plan.primes_at_once == ntt::kPrimes) &&
           (!remainders.is_external() || block_bytes + kPieceSlackBytes <= remainders.piece_bytes);
  }

  // Fills in the sizes and the cost.
  void measure(RemainderPlan& plan) const {
    const BackendTraits& traits = calculator_.settings().traits;
    const u64 length = plan.length();
    const u64 rounds = ceil_div(ntt::kPrimes, plan.primes_at_once);
    const u64 transforms = schedule_.operands.size() + products_.size();
    u64 residues = 0, limbs = 0, carries = 0, matrix_columns = 0;
    for (const Product& product : products_) {
      const u64 blocks = plan.window_of(product).blocks;
      residues += blocks * length;
      limbs += product.out.size;
      carries = std::max(carries, calculator_.carry_scratch(
                                      plan.copies_results ? Limbs{nullptr, product.out.size} : product.out));
      matrix_columns += blocks;
    }
    for (const Limbs& x : schedule_.operands) matrix_columns += plan.blocks_of(x);

    const u64 block_of_each_slot = schedule_.slots.size() * length / kResiduesPerLimb;
    const bool streams = memory_.tier(plan.remainder_tier).is_external();
    plan.sizes = {.tables = RemainderTables::size(plan.blocks) + products_.size(),
                  .carries = carries,
                  .remainders = plan.blocks * block_of_each_slot,
                  .fetched = plan.remainder_tier != Memory::kDevice && !streams ? block_of_each_slot : 0,
                  .residues = (plan.primes_at_once - 1) * residues / kResiduesPerLimb,
                  .fractions = rounds == 1 ? 0 : residues / sizeof(u64),
                  .operands = plan.copies_operands ? spilled_operands_ : 0,
                  .results = plan.copies_results ? spilled_results_ : 0};

    const RemainderCosts& costs = traits.remainder_costs;
    const auto column_passes =
        static_cast<double>(ceil_div(plan.stages - ntt::kRowStages, ntt::kMaxPassStages));
    const u64 ranks = streams ? memory_.ranks() : 1;
    const double shared = static_cast<double>(matrix_columns * plan.blocks * length) * costs.matrix_weight +
                          costs.column_sum * static_cast<double>(rounds * limbs);
    // The rank with the most blocks decides.
    double seconds = costs.setup + shared / static_cast<double>(ranks) +
                     static_cast<double>(transforms * ceil_div(plan.blocks, ranks) * length) *
                         (costs.transform + column_passes * costs.column_pass);
    if (ranks > 1) seconds += kSharedStepSeconds * static_cast<double>(ntt::kPrimes * (transforms + 1));

    // Remainders and residues are each written and read, and so is a fraction between two primes. The last
    // prime's residues stay with its remainders.
    const u64 remainder_bytes =
        2 * sizeof(u32) * (ntt::kPrimes * transforms * plan.blocks * length + residues);
    const u64 residue_bytes = 2 * (ntt::kPrimes - 1) * residues * (sizeof(u32) + (rounds == 1 ? 0 : 1));
    plan.cost =
        Totals{work_, seconds} + calculator_.cost_of_moving(plan.remainder_tier, remainder_bytes) +
        calculator_.cost_of_moving(plan.residue_tier, residue_bytes) +
        moving_operands_ * (plan.copies_operands ? 1 : ntt::kPrimes) +
        moving_results_ * static_cast<double>(plan.copies_results || streams_sums(plan) ? 1 : 3 * rounds - 1);
  }

  // In the order in which they are allocated.
  bool fits(const RemainderPlan& plan) const {
    const auto& [tables, carries, remainders, fetched, residues, fractions, operands, results] = plan.sizes;
    for (std::size_t tier = 0; tier <= plan.residue_tier; ++tier) {
      const auto in = [tier](std::size_t wanted, u64 size) { return wanted == tier ? size : 0; };
      const auto on_device = [&](u64 size) { return in(Memory::kDevice, size); };
      if (!room_[tier].holds({in(plan.remainder_tier, remainders), in(plan.residue_tier, residues),
                              in(plan.residue_tier, fractions), on_device(operands), on_device(results),
                              on_device(fetched), on_device(carries), on_device(tables)}))
        return false;
    }
    return true;
  }

  Calculator& calculator_;
  const Memory& memory_;
  Products products_;
  Schedule schedule_;
  const Arenas& room_;
  u64 spilled_operands_ = 0, spilled_results_ = 0;  // limbs
  Totals moving_operands_, moving_results_;         // once
  double work_ = work_of(products_);
  bool is_shared_ = false;  // among ranks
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
