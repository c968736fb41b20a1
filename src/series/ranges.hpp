// The top of a series' tree, where a range of terms may come from a checkpoint or from another process.
#pragma once

#include "checkpoint/checkpoints.hpp"
#include "series/splitting.hpp"

namespace pidigits {

// The terms [first, last) of a series, and the consecutive ranks that sum them.
struct TermRange {
  Segment segment;
  u64 first, last;
  u64 precision;
  int rank = 0;
  int ranks = 1;
  bool checked = false;
  // Of a sum for the pool, rank 0 plans the tree, and so knows how much of the common factor stays cancelled.
  Levels levels{};
  double cancelled = 0;
  double busy = 0;  // the share of its first rank's time that other work takes
};

using SumLimbs = std::array<Limbs, kSumNumbers.size()>;

// The processes that sum a series together.
class SeriesTeam {
 public:
  virtual ~SeriesTeam() = default;

  // Has the range's one rank sum it into that place of the pool, and returns at once.
  virtual void order(const TermRange& range, const SumLimbs& in_pool) = 0;
  // Waits for that sum, and returns its seals.
  virtual SumResidues collect(const TermRange& range) = 0;
};

// What a series is summed with.
struct SeriesContext {
  Calculator& calculator;
  Observer& observer;
  Checkpoints& checkpoints;
  SeriesTeam* team;  // none for a process that works alone

  int ranks() const { return team != nullptr ? static_cast<int>(calculator.memory().ranks()) : 1; }
};

// On rank 0. If the ranks sum the whole range in one round, this one also calls `aside`, which is the work
// that keeps it busy.
PartialSum sum_range(const SeriesContext& context, const TermRange& range,
                     const std::function<void()>& aside = {});

// A range of one rank, summed on its device and left in the pool, in the standard form. Returns its seals.
SumResidues sum_into_pool(Calculator& calculator, const TermRange& range, const SumLimbs& in_pool);

}  // namespace pidigits
