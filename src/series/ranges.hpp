// The top of a series' tree, where a range of terms may come from a checkpoint or from another process.
#pragma once

#include "checkpoint/checkpoints.hpp"
#include "series/splitting.hpp"

namespace pidigits {

// The terms [first, last) of a series, and the consecutive ranks that sum them. The first of those ends up
// with the sum.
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
};

inline constexpr const char* kOtherSizes =
    "a rank's sum has other sizes than were planned: all ranks must run the same build";

using SumLimbs = std::array<Limbs, kSumNumbers.size()>;
inline SumLimbs numbers_of(const PartialSum& sum) { return {sum.r, sum.q, sum.t, sum.dq, sum.dt}; }

// The processes that sum a series together.
class SeriesTeam {
 public:
  virtual ~SeriesTeam() = default;

  virtual int size() const = 0;
  // Sets the range's ranks to work, and returns at once. Where they pool their memory, `in_pool` is the place
  // there for the sum, which one rank then computes.
  virtual void order(const TermRange& range, const SumLimbs& in_pool = {}) = 0;
  // Waits for their sum, and returns its seals. `into` has its sizes, or is that place.
  virtual SumResidues collect(const TermRange& range, Backend& backend, const PartialSum& into) = 0;
};

// What a series is summed with.
struct SeriesContext {
  Calculator& calculator;
  Observer& observer;
  Checkpoints& checkpoints;
  SeriesTeam* team;  // none for a process that works alone

  int ranks() const { return team != nullptr ? team->size() : 1; }
};

// The sum, on the range's first rank; on any but rank 0, in the standard form.
PartialSum sum_range(const SeriesContext& context, const TermRange& range);

// A range of one rank, summed on its device and left in the pool, in the standard form. Returns its seals.
SumResidues sum_into_pool(Calculator& calculator, const TermRange& range, const SumLimbs& in_pool);

}  // namespace pidigits
