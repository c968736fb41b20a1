// A product by remainders, shared among ranks. Picture its blocks as the rows of a matrix. Each rank takes a
// strip of that matrix: the same places of every block.
//
// Steps 1, 3 and 4 of remainders.hpp combine only equal places, so a rank does them on its strip alone. Step
// 2 needs whole blocks, and goes in rounds. An all-to-all exchange gives each rank one block, and another
// returns its product, while the ranks multiply those of the round between. So a point travels once for each
// prime and transform, and each limb once to its strip. Where there is room, a slot holds the blocks of all
// primes, one prime's after another's. Few long blocks, whose matrices are cheap, then keep all ranks busy.
//
// A strip's parts lie RemainderPlan::pitch apart, with zeros between them. In a result those catch the
// carries.
#pragma once

#include "bigint/external/external_backend.hpp"
#include "bigint/multiply/remainders.hpp"

namespace pidigits {

// Rank 0 comes last, since it has the most other work.
inline Portion turn_of(Portion part) { return {part.ranks - 1 - part.rank, part.ranks}; }

// Step 2, for any transform. In a round, each rank takes the next block in its turn, if there is one.
struct BlockRounds {
  // Of each slot, one block comes and one goes while the third is multiplied.
  static constexpr u64 kHeld = 3;

  struct Slot {
    std::size_t index;
    Limbs strip;
    u64 blocks;  // that travel
  };

  // `room` is where a slot's block lies in a round.
  void run(ExternalBackend& backend, std::span<const Slot> operands, std::span<const Slot> results,
           const std::function<Limbs(std::size_t slot, u64 round)>& room,
           const std::function<void(u64 block)>& multiply) const;

  Portion part;
  // In limbs: from one block's part of this rank's strip to the next, and where each rank's part of a whole
  // block begins, and the last one ends.
  u64 pitch;
  std::vector<u64> starts;
};

class Strip {
 public:
  Strip(Calculator& calculator, const RemainderPlan& plan, Portion part);

  u64 width() const { return end_of(part_.rank) - begin_of(part_.rank); }
  // Of the window's first block, so many of the strip's places lie below it.
  u64 skipped(const RemainderPlan::Window& window) const;

  // Fills `strip`, which is zero, from the coefficients of x. Block 0 begins with coefficient `first`, a
  // multiple of 64.
  void gather(const Limbs& strip, const Limbs& x, i64 first) const;
  // Writes the strip's sums, which begin after the skipped places, to the result. Returns a carry for each
  // block.
  StepAnswers scatter(const Limbs& sums, const Product& product) const;

  BlockRounds rounds() const;

 private:
  u64 begin_of(u64 rank) const;
  u64 end_of(u64 rank) const { return begin_of(rank + 1); }
  i64 limbs_in(i64 columns) const { return columns / kLimbBits * plan_.bits; }

  Calculator& calculator_;
  const RemainderPlan& plan_;
  Portion part_;
};

// Whether some of their numbers lie in the pool, and `room` has a place there for the others.
bool can_be_shared(const Calculator& calculator, Products products, const Arenas& room);

// On rank 0: has all ranks multiply their strips.
void share_products(Calculator& calculator, Products products, const SharedCut& cut);

// A rank's strip of those. Returns its carries.
StepAnswers multiply_strip(Calculator& calculator, const SharedProducts& shared, Portion part);

}  // namespace pidigits
