// Other processes that help with a job. Rank 0 runs it as usual and keeps its long numbers in the memory that
// they pool. It hands out ranges of terms, and parts of the long operations.
#pragma once

#include "engine/plan.hpp"
#include "kernels/bbp/series.hpp"
#include "series/ranges.hpp"

namespace pidigits {

// Where another rank fails, any of these throws its error.
class Team : public SeriesTeam {
 public:
  virtual int size() const = 0;

  // Has every rank open a device, and returns this one's. The job's multiplier, threads and budgets hold for
  // each rank.
  virtual DeviceInfo start(const Job& job) = 0;

  // The ranks that use this one's device, and its host's memory.
  struct Sharing {
    int device = 1;
    int host = 1;
  };
  virtual Sharing sharing() const = 0;

  // The smallest that any rank has.
  virtual MemoryBudget min_budget() const = 0;

  // Whether every rank multiplies by the CPU's transform.
  virtual bool has_cpu_transform() const = 0;

  // For a byte to cross one rank's link.
  virtual double link_byte_seconds() const { return 1 / 10e9; }

  struct PoolPlan {
    Tier device, pool;  // rank 0's
    Pooling pooling;    // with the planned bytes
    u64 arena_bytes;    // rank 0's peak
  };
  // The other ranks serve the pool for as long as it lives. `disk` holds what lies beyond the pooled bytes.
  virtual std::unique_ptr<ExternalStore> open_pool(const PoolPlan& plan,
                                                   std::unique_ptr<ExternalStore> disk) = 0;

  // Of all ranks, once the work is done. This one's bytes sent are filled in.
  virtual std::vector<RankReport> reports(RankReport own) = 0;

  // Looks for a failure, and serves the pool.
  virtual void poll() = 0;

  // What bbp::partial_sums gives, with the terms dealt out to all ranks.
  virtual std::vector<bbp::Sum> bbp_sums(const bbp::Windows& windows, bbp::Terms terms) = 0;
};

}  // namespace pidigits
