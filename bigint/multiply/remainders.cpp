#include "bigint/multiply/remainders.hpp"

#include <cstring>
#include <utility>

#include "bigint/multiply/remainder_tables.hpp"
#include "bigint/multiply/strips.hpp"

namespace pidigits {
namespace {

using remainders::Matrix;

constexpr u64 kTwistLimbs = sizeof(ntt::Twist) / sizeof(u64);

// Hands out consecutive parts of a buffer.
class Parts {
 public:
  explicit Parts(const Limbs& whole) : rest_(whole) {}

  Limbs take(u64 size) {
    const Limbs part = rest_.low(size);
    rest_ = rest_.from(round_up(size, Arena::kAlignment));
    return part;
  }

 private:
  Limbs rest_;
};

u32* as_residues(const Limbs& room) { return reinterpret_cast<u32*>(room.data); }

class LongProduct {
 public:
  LongProduct(Calculator& calculator, Products products, const RemainderPlan& plan, Portion part = {})
      : calculator_(calculator),
        backend_(calculator.backend()),
        products_(products),
        plan_(plan),
        part_(part),
        schedule_(products) {
    if (plan.ranks > 1) strip_.emplace(calculator, plan, part);
  }

  // Returns a strip's carries.
  StepAnswers run() {
    const u64 blocks = plan_.slot_blocks();
    const u64 own_blocks = turn_of(part_).turns(blocks);
    calculator_.leave_to_others(plan_.cost.work *
                                (1 - static_cast<double>(own_blocks) / static_cast<double>(blocks)));
    if (calculator_.is_dry_run()) {
      calculator_.count_work(plan_.cost);
      return {};
    }
    for (const Limbs& with_gaps : std::initializer_list<Limbs>{operand_copies_, residues_}) {
      if (strip_ && with_gaps.size != 0) backend_.combine({with_gaps}, carries_);
    }
    const std::vector<Limbs> operands = place_operands();
    place_results();
    for (int first = 0; first < ntt::kPrimes; first += plan_.primes_in_slots) {
      std::vector<RemainderTables> tables;
      for (int prime = first; prime < first + plan_.primes_in_slots; ++prime) {
        tables.emplace_back(prime, plan_.stages, plan_.blocks, plan_.wrap_start.has_value());
        upload(twists().from((prime - first) * plan_.blocks * kTwistLimbs), tables.back().twists());
        for (std::size_t slot = 0; slot < operands.size(); ++slot)
          evaluate(prime, tables.back(), slot, operands[slot]);
      }
      multiply_blocks(first);
      for (int prime = first; prime < first + plan_.primes_in_slots; ++prime) {
        for (std::size_t index = 0; index < products_.size(); ++index)
          add_prime(prime, tables[prime - first], index);
        calculator_.count_work(plan_.cost * (1.0 / ntt::kPrimes));
      }
    }
    StepAnswers carries;
    for (std::size_t index = 0; index < products_.size(); ++index) {
      const Limbs sums = results_[index].out;
      if (strip_) {
        std::ranges::copy(strip_->scatter(sums, products_[index]), std::back_inserter(carries));
      } else if (sums != products_[index].out) {
        backend_.copy(products_[index].out, sums);
      }
    }
    return carries;
  }

 private:
  struct Result {
    Limbs out;
    RemainderPlan::Window window;
    u64 skipped;  // places of the first block
    Limbs fractions;
    u32* residues[ntt::kPrimes];  // for each prime of a sum; the last ones' stay in their slot
  };

  Buffer allocate(u64 size, std::size_t tier = Memory::kDevice) {
    return size == 0 ? Buffer() : calculator_.memory().allocate_in(tier, size);
  }
  bool has_spilled(const Limbs& x) const { return calculator_.memory().tier_of(x) != Memory::kDevice; }

  std::vector<Limbs> place_operands() {
    std::vector<Limbs> operands = schedule_.operands;
    Parts copies(operand_copies_);
    for (Limbs& x : operands) {
      if (!plan_.copies_operands || !has_spilled(x)) continue;
      const Limbs original = std::exchange(x, copies.take(plan_.copy_size(x, blocks_of(x))));
      strip_ ? strip_->gather(x, original, first_coefficient(original)) : backend_.copy(x, original);
    }
    return operands;
  }

  void place_results() {
    Parts copies(result_copies_), residues(residues_), fractions(fractions_);
    for (const Product& product : products_) {
      RemainderPlan::Window window = plan_.window_of(product);
      const u64 columns = window.blocks * plan_.pitch();
      const u64 skipped = strip_ ? strip_->skipped(window) : window.first_column % plan_.length();
      const bool copied = plan_.copies_results && has_spilled(product.out);
      Limbs out = copied ? copies.take(plan_.copy_size(product.out, window.blocks)) : product.out;
      if (strip_) {  // its places count as the columns of a product of its own
        window.columns = columns - skipped;
        window.bits_below = 0;
        out = out.low(window.columns / kLimbBits * plan_.bits);
      }
      Result& result =
          results_.emplace_back(Result{out, window, skipped, fractions.take(columns / sizeof(u64)), {}});
      for (int i = 0; i + plan_.primes_in_slots < plan_.primes_at_once; ++i)
        result.residues[i] = as_residues(residues.take(columns / 2));
    }
  }

  u64 width() const { return strip_ ? strip_->width() : plan_.length(); }
  u64 blocks_of(const Limbs& x) const {
    return plan_.wraps(products_, x) ? plan_.blocks : plan_.blocks_of(x);
  }
  i64 first_coefficient(const Limbs& x) const {
    return plan_.wraps(products_, x) ? plan_.wrap_start.value_or(0) : 0;
  }

  u64 block_size() const { return plan_.length() / 2; }
  Limbs slot_of(std::size_t slot) const {
    const u64 size = plan_.slot_blocks() * plan_.pitch() / 2;
    return remainders_.from(slot * size).low(size);
  }
  u32* remainders_of(std::size_t slot, int prime) const {
    return as_residues(slot_of(slot)) + prime % plan_.primes_in_slots * plan_.blocks * plan_.pitch();
  }
  Limbs fetched(std::size_t slot, u64 round) const {
    const u64 index = (strip_ ? round % BlockRounds::kHeld : 0) * schedule_.slots.size() + slot;
    return fetched_.from(index * block_size()).low(block_size());
  }

  // The tables' buffer holds the twists, one matrix, and at its end a limb for each product.
  Limbs twists() const { return tables_.low(plan_.slot_blocks() * kTwistLimbs); }

  template <class Entry>
  void upload(const Limbs& to, const std::vector<Entry>& entries) {
    std::vector<u64> limbs(entries.size() * sizeof(Entry) / sizeof(u64));
    std::memcpy(limbs.data(), entries.data(), limbs.size() * sizeof(u64));
    backend_.upload(to.low(limbs.size()), limbs.data());
  }

  Matrix upload_matrix(const RemainderTables::Weights& weights) {
    const std::size_t rows = weights.size();
    const std::size_t columns = weights.front().size();
    std::vector<ntt::Band> bands(ceil_div(rows, ntt::kBandRows) * columns);
    for (std::size_t row = 0; row < rows; ++row) {
      for (std::size_t column = 0; column < columns; ++column) {
        bands[row / ntt::kBandRows * columns + column].weights[row % ntt::kBandRows] = weights[row][column];
      }
    }
    const Limbs room = tables_.from(twists().size);
    upload(room, bands);
    return {reinterpret_cast<const ntt::Band*>(room.data), static_cast<int>(rows), static_cast<int>(columns)};
  }

  void evaluate(int prime, const RemainderTables& tables, std::size_t slot, const Limbs& x) {
    const Limbs& original = schedule_.operands[slot];
    if (width() == 0) return;
    const Matrix matrix =
        upload_matrix(plan_.wraps(products_, original) ? tables.wrapped_evaluation()
                                                       : tables.evaluation(plan_.blocks_of(original)));
    backend_.evaluate({prime, width(), matrix, x, plan_.bits, strip_ ? 0 : first_coefficient(original),
                       remainders_of(slot, prime), plan_.pitch(), plan_.pitch()});
  }

  // Step 2 for some blocks of the slots, which begin with those of `first_prime`.
  remainders::BlockProducts products_of(int first_prime, u64 first_block, u64 blocks) const {
    remainders::BlockProducts work{first_prime + static_cast<int>(first_block / plan_.blocks),
                                   plan_.stages,
                                   blocks,
                                   reinterpret_cast<const ntt::Twist*>(twists().data) + first_block,
                                   static_cast<int>(schedule_.operands.size()),
                                   static_cast<int>(schedule_.steps.size()),
                                   {},
                                   {}};
    std::ranges::copy(schedule_.steps, work.steps);
    for (std::size_t slot = 0; slot < schedule_.slots.size(); ++slot)
      work.slots[slot] =
          as_residues(fetched_.size != 0 ? fetched(slot, first_block / plan_.ranks) : slot_of(slot));
    return work;
  }

  // All blocks at once, unless they lie in the host's memory or in strips: then one by one, copied in and
  // out.
  void multiply_blocks(int prime) {
    if (strip_) return multiply_in_rounds(strip_->rounds(), prime);
    if (fetched_.size == 0) return backend_.multiply_blocks(products_of(prime, 0, plan_.blocks));
    for (u64 block = 0; block < plan_.blocks; ++block) {
      const auto stored = [&](std::size_t slot) {
        return slot_of(slot).from(block * block_size()).low(block_size());
      };
      for (std::size_t slot = 0; slot < schedule_.operands.size(); ++slot)
        backend_.copy(fetched(slot, block), stored(slot));
      backend_.multiply_blocks(products_of(prime, block, 1));
      for (const int slot : schedule_.results) backend_.copy(stored(slot), fetched(slot, block));
    }
  }

  void multiply_in_rounds(const BlockRounds& rounds, int first_prime) {
    std::vector<BlockRounds::Slot> operands, results;
    for (std::size_t slot = 0; slot < schedule_.operands.size(); ++slot)
      operands.push_back({slot, slot_of(slot), plan_.slot_blocks()});
    for (const std::size_t slot : schedule_.results)
      results.push_back({slot, slot_of(slot), plan_.slot_blocks()});
    rounds.run(*calculator_.external_backend(), operands, results,
               std::bind_front(&LongProduct::fetched, this),
               [&](u64 block) { backend_.multiply_blocks(products_of(first_prime, block, 1)); });
  }

  // Steps 3 and 4. A prime's residues wait until the last of the primes that are summed at once.
  void add_prime(int prime, const RemainderTables& tables, std::size_t index) {
    if (width() == 0) return;
    Result& result = results_[index];
    const auto& [first_column, columns, bits_below, first_block, blocks] = result.window;
    const int waiting = prime % plan_.primes_at_once;
    const bool sums_now = waiting + 1 == plan_.primes_at_once || prime + 1 == ntt::kPrimes;
    u32* slot = remainders_of(schedule_.results[index], prime);
    if (sums_now || plan_.primes_in_slots > 1) result.residues[waiting] = slot;
    backend_.interpolate({prime, width(), upload_matrix(tables.interpolation(first_block, blocks)), slot,
                          result.residues[waiting], plan_.pitch(), plan_.pitch()});
    if (!sums_now) return;

    remainders::ColumnSum sum{};
    sum.out = result.out;
    sum.limb_below = tables_.top(index + 1).data;
    sum.plan.bits = plan_.bits;
    sum.plan.reciprocal = UINT64_MAX / plan_.bits + 1;
    sum.plan.bits_below = bits_below;
    sum.plan.columns = columns;
    if (plan_.primes_at_once < ntt::kPrimes) sum.fractions = reinterpret_cast<u8*>(result.fractions.data);
    set_primes(sum.plan, prime - waiting, waiting + 1);
    for (int i = 0; i <= waiting; ++i) sum.residues[i] = result.residues[i] + result.skipped;
    backend_.add_columns(sum, carries_);
  }

  Calculator& calculator_;
  Backend& backend_;
  Products products_;
  const RemainderPlan& plan_;
  Portion part_;
  std::optional<Strip> strip_;
  Schedule schedule_;
  // In the order in which the plan has tried them.
  Buffer remainders_ = allocate(plan_.sizes.remainders, plan_.remainder_tier);
  Buffer residues_ = allocate(plan_.sizes.residues, plan_.residue_tier);
  Buffer fractions_ = allocate(plan_.sizes.fractions, plan_.residue_tier);
  Buffer operand_copies_ = allocate(plan_.sizes.operands);
  Buffer result_copies_ = allocate(plan_.sizes.results);
  Buffer fetched_ = allocate(plan_.sizes.fetched);
  Buffer carries_ = allocate(plan_.sizes.carries);
  Buffer tables_ = allocate(plan_.sizes.tables);
  std::vector<Result> results_;
};

}  // namespace

void multiply_by_remainders(Calculator& calculator, Products products, const RemainderPlan& plan) {
  if (plan.ranks > 1) return share_products(calculator, products, RemainderCut{plan});
  LongProduct(calculator, products, plan).run();
}

StepAnswers multiply_strip(Calculator& calculator, Products products, const RemainderCut& cut, Portion part) {
  return LongProduct(calculator, products, plan_strips(calculator, products, cut), part).run();
}

}  // namespace pidigits
