// Chooses how a long product is split, and what is traded for room.
#include <cmath>

#include "bigint/multiply/remainder_tables.hpp"
#include "bigint/multiply/remainders.hpp"
#include "bigint/multiply/strips.hpp"

namespace pidigits {
namespace {

constexpr int kMinBits = 60;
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
  Search(const Calculator& calculator, Products products, const Arenas& room)
      : calculator_(calculator),
        memory_(calculator.memory()),
        products_(products),
        schedule_(products),
        room_(room) {
    const auto note = [&](const Limbs& x, bool& spilled, Totals& moving) {
      moving = moving + calculator.cost_of_moving({x});
      spilled |= memory_.tier_of(x) != Memory::kDevice;
      is_shared_ |= memory_.ranks_at(x) > 1;
    };
    for (const Limbs& x : schedule_.operands) note(x, spilled_operands_, moving_operands_);
    for (const Product& product : products) note(product.out, spilled_results_, moving_results_);
  }

  // Tries every trade of time for room, for one way to split the products.
  void try_trades(RemainderPlan plan) {
    // Ranks share what lies in their pool, if need be in parts. Only a disk behind it may make that too slow.
    if (is_shared_ && calculator_.settings().pooling.bytes == calculator_.settings().tiers.back().bytes)
      return;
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

  void try_strips(const RemainderCut& cut) {
    if (!can_be_shared_) return;
    RemainderPlan plan = in_strips(cut);
    try_primes(plan);
    plan.primes_in_slots = ntt::kPrimes;
    try_primes(plan);
  }

  RemainderPlan measured_strips(const RemainderCut& cut) const {
    RemainderPlan plan = in_strips(cut);
    measure(plan);
    return plan;
  }

  const std::optional<RemainderPlan>& best() const { return best_; }

 private:
  RemainderPlan in_strips(const RemainderCut& cut) const {
    RemainderPlan plan{cut, memory_.ranks()};
    plan.copies_operands = plan.copies_results = true;
    return plan;
  }

  // Fewer at once take less room and more time.
  void try_primes(RemainderPlan& plan) {
    for (const int primes : {5, 3, 2, 1}) {
      plan.primes_at_once = primes;
      if (primes < plan.primes_in_slots || !is_possible(plan)) return;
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
    if (plan.ranks > 1) {  // an exchange passes through a piece
      const u64 residues = std::max(plan.length(), std::min(plan.ranks, plan.slot_blocks()) * plan.pitch());
      return residues * sizeof(u32) + kPieceSlackBytes <= memory_.tier(memory_.open_tiers() - 1).piece_bytes;
    }
    if ((plan.copies_operands && !spilled_operands_) || (plan.copies_results && !spilled_results_))
      return false;
    const Tier& remainders = memory_.tier(plan.remainder_tier);
    // A streamed sum is written once, and so takes all primes at once. A piece holds a block of each slot.
    const u64 block_bytes = schedule_.slots.size() * plan.length() * sizeof(u32);
    return (!streams_sums(plan) || plan.primes_at_once == ntt::kPrimes) &&
           (!remainders.is_external() || block_bytes + kPieceSlackBytes <= remainders.piece_bytes);
  }

  // Fills in the sizes and the cost.
  void measure(RemainderPlan& plan) const {
    const BackendTraits& traits = calculator_.settings().traits;
    const u64 length = plan.length(), pitch = plan.pitch(), ranks = plan.ranks;
    const u64 passes = ceil_div(ntt::kPrimes, plan.primes_at_once);
    const u64 transforms = schedule_.operands.size() + products_.size();
    u64 residues = 0, limbs = 0, carries = 0, matrix_columns = 0, operand_copies = 0, result_copies = 0;
    const auto copy_size = [&](const Limbs& x, u64 blocks) {
      const bool has_copy = ranks > 1 || memory_.tier_of(x) != Memory::kDevice;
      return has_copy ? round_up(plan.copy_size(x, blocks), Arena::kAlignment) : 0;
    };
    for (const Product& product : products_) {
      const u64 blocks = plan.window_of(product).blocks, size = plan.copy_size(product.out, blocks);
      residues += round_up(blocks * pitch, sizeof(u64) * Arena::kAlignment);
      limbs += size;
      carries = std::max(carries,
                         calculator_.carry_scratch(plan.copies_results ? Limbs{nullptr, size} : product.out));
      matrix_columns += blocks;
      result_copies += copy_size(product.out, blocks);
    }
    for (const Limbs& x : schedule_.operands) {
      matrix_columns += plan.blocks_of(x);
      operand_copies += copy_size(x, plan.wraps(products_, x) ? plan.blocks : plan.blocks_of(x));
    }

    const u64 slots = schedule_.slots.size();
    const u64 fetched_blocks = ranks == 1 ? 1 : std::min(plan.rounds(), BlockRounds::kHeld);
    const bool fetches = ranks > 1 || (plan.remainder_tier != Memory::kDevice &&
                                       !memory_.tier(plan.remainder_tier).is_external());
    plan.sizes = {.tables = plan.primes_in_slots * RemainderTables::size(plan.blocks) + products_.size(),
                  .carries = carries,
                  .remainders = slots * plan.slot_blocks() * pitch / kResiduesPerLimb,
                  .fetched = fetches ? fetched_blocks * slots * length / kResiduesPerLimb : 0,
                  .residues = (plan.primes_at_once - plan.primes_in_slots) * residues / kResiduesPerLimb,
                  .fractions = passes == 1 ? 0 : residues / sizeof(u64),
                  .operands = plan.copies_operands ? operand_copies : 0,
                  .results = plan.copies_results ? result_copies : 0};

    if (ranks > 1)  // for zeroing these
      plan.sizes.carries = std::max(
          carries, calculator_.carry_scratch({nullptr, std::max(operand_copies, plan.sizes.residues)}));

    const RemainderCosts& costs = traits.remainder_costs;
    const auto column_passes =
        static_cast<double>(ceil_div(plan.stages - ntt::kRowStages, ntt::kMaxPassStages));
    const double own_blocks =
        static_cast<double>(plan.rounds()) / plan.primes_in_slots;  // of the busiest rank
    const double seconds = costs.setup +
                           static_cast<double>(matrix_columns * plan.blocks * pitch) * costs.matrix_weight +
                           costs.column_sum * static_cast<double>(passes * limbs) +
                           own_blocks * static_cast<double>(transforms * length) *
                               (costs.transform + column_passes * costs.column_pass);
    if (ranks > 1) {
      // A round's exchanges go together, unless they pass through a card's host.
      const u64 meetings = ntt::kPrimes / plan.primes_in_slots *
                           (traits.computes_in_host_memory ? plan.rounds() + 1 : plan.rounds() * transforms);
      const u64 sent = ntt::kPrimes * transforms * plan.blocks * (length - length / ranks) * sizeof(u32);
      plan.cost =
          Totals{work_, seconds + costs.exchange * static_cast<double>(meetings)} +
          (calculator_.cost_of_moving(memory_.open_tiers() - 1, sent) + moving_operands_ + moving_results_)
              .shared_by(ranks);
      return;
    }

    // Remainders and residues are each written and read, and so is a fraction between two primes. The last
    // prime's residues stay with its remainders.
    const u64 remainder_bytes =
        2 * sizeof(u32) * (ntt::kPrimes * transforms * plan.blocks * length + residues);
    const u64 residue_bytes = 2 * (ntt::kPrimes - 1) * residues * (sizeof(u32) + (passes == 1 ? 0 : 1));
    Totals moving =
        calculator_.cost_of_moving(plan.remainder_tier, remainder_bytes) +
        calculator_.cost_of_moving(plan.residue_tier, residue_bytes) +
        moving_operands_ * (plan.copies_operands ? 1 : ntt::kPrimes) +
        moving_results_ * static_cast<double>(plan.copies_results || streams_sums(plan) ? 1 : 3 * passes - 1);
    plan.cost = Totals{work_, seconds} + moving;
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

  const Calculator& calculator_;
  const Memory& memory_;
  Products products_;
  Schedule schedule_;
  const Arenas& room_;
  bool spilled_operands_ = false, spilled_results_ = false;
  Totals moving_operands_, moving_results_;  // once
  double work_ = work_of(products_);
  bool is_shared_ = false;  // among ranks
  bool can_be_shared_ = can_be_shared(calculator_, products_, room_);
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

std::optional<RemainderPlan> plan_remainders(const Calculator& calculator, Products products,
                                             const Arenas& room) {
  const int bits = coefficient_bits(products);
  if (bits < kMinBits) return std::nullopt;
  // A sum of two terms may carry into a limb above them.
  u64 columns = whole_columns(products, bits) + 2;
  std::optional<i64> wrap_start;
  if (const auto& [out, terms, first] = products.front();
      products.size() == 1 && terms[1].size() == 0 && terms[0].x.size > terms[0].y.size) {
    // Strips begin at whole limbs, and so at a multiple of 64 columns.
    const i64 unit = calculator.memory().ranks() > 1 ? kLimbBits : 1;
    const i64 first_column = bits_of(first) / bits;
    const i64 start = ((first_column & -unit) - static_cast<i64>(coefficients(terms[0].y, bits) - 1)) & -unit;
    if (const u64 wrapped = first_column - start + coefficients(out, bits) + 2; wrapped < columns) {
      columns = wrapped;
      wrap_start = start;
    }
  }

  Search search(calculator, products, room);
  for (int stages = ntt::kRowStages; stages <= ntt::kMaxStages; ++stages) {
    const u64 blocks = ceil_div(columns, u64{remainders::kLeaf} << stages);
    if (const RemainderCut cut{bits, stages, blocks, wrap_start}; blocks <= remainders::kMaxBlocks) {
      search.try_strips(cut);
      search.try_trades({cut});
    }
    if (blocks <= 2) break;
  }
  return search.best();
}

RemainderPlan plan_strips(Calculator& calculator, Products products, const RemainderCut& cut) {
  return Search(calculator, products, calculator.memory().arenas()).measured_strips(cut);
}

}  // namespace pidigits
