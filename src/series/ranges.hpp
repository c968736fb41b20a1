// The top of a series' tree, where a range of terms may come from a checkpoint or from another process.
#pragma once

#include "checkpoint/checkpoints.hpp"
#include "series/splitting.hpp"

namespace pidigits {

// Terms for some consecutive ranks to sum. The first of them ends up with the sum.
struct Share {
  Series series;
  u64 first, last;
  u64 precision;
  int rank = 0;
  int ranks = 1;
};

// The processes that sum a series together.
class SeriesTeam {
 public:
  virtual ~SeriesTeam() = default;

  virtual int size() const = 0;
  // Sets the share's ranks to work, and returns at once.
  virtual void order(const Share& share) = 0;
  // Waits for their sum. `into` has its sizes.
  virtual void collect(const Share& share, Backend& backend, const PartialSum& into) = 0;
};

// The sum, on the share's first rank; on any but rank 0, in the standard form. A share for one rank needs no
// team.
PartialSum sum_share(Calculator& calculator, const Share& share, SeriesTeam* team, Checkpoints& checkpoints,
                     Observer& observer);

}  // namespace pidigits
