// Other processes that help with a job. Rank 0 runs it as usual and hands out ranges of terms.
#pragma once

#include "engine/run.hpp"
#include "kernels/bbp/series.hpp"
#include "series/ranges.hpp"

namespace pidigits {

// Where another rank fails, any of these throws its error.
class Team : public SeriesTeam {
 public:
  // Has every rank open a device, and returns this one's. The job's multiplier, threads and budgets hold for
  // each rank.
  virtual DeviceInfo enlist(const Job& job, OpenCl opencl) = 0;

  // The ranks that use this one's device, and its host's memory.
  struct Sharing {
    int device = 1;
    int host = 1;
  };
  virtual Sharing sharing() const = 0;

  // Only looks for a failure.
  virtual void poll() = 0;

  // What bbp::partial_sums gives, with the terms dealt out to all ranks.
  virtual std::vector<bbp::Sum> bbp_sums(const bbp::Windows& windows, bbp::Terms terms) = 0;
};

}  // namespace pidigits
