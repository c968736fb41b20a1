// A team of MPI ranks. Rank 0 runs the command; the others serve orders until it dismisses them.
#pragma once

#include "engine/team.hpp"
#include "mpi/placement.hpp"
#include "mpi/world.hpp"

namespace pidigits::mpi {

class Ranks final : public Team {
 public:
  explicit Ranks(World& world) : world_(world) {}

  // For every rank but 0. An error goes to rank 0, which ends the job.
  void serve();
  // For rank 0, while no other is at work.
  void dismiss() const;
  bool started() const { return job_.team != nullptr; }

  int size() const override { return world_.size(); }
  Sharing sharing() const override { return sharing_; }
  void poll() override { world_.poll(); }
  DeviceInfo start(const Job& job) override;
  MemoryBudget min_budget() const override { return min_budget_; }
  bool has_cpu_transform() const override { return has_cpu_transform_; }
  std::unique_ptr<ExternalStore> open_pool(const PoolPlan& plan,
                                           std::unique_ptr<ExternalStore> disk) override;
  std::vector<RankReport> reports(RankReport own) override;
  void order(const TermRange& range, const SumLimbs& in_pool) override;
  SumResidues collect(const TermRange& range) override;
  std::vector<bbp::Sum> bbp_sums(const bbp::Windows& windows, bbp::Terms terms) override;

 private:
  struct Order;

  // False once it is dismissed.
  bool execute_next_order();
  void execute(const Order& order);
  void order_all(const Order& order) const;
  void serve_pool(const PoolPlan& plan);
  Placement open_own_device(const Job& job);
  std::vector<bbp::Sum> own_bbp_sums(const bbp::Windows& windows, bbp::Terms terms) const;

  World& world_;
  Job job_;
  DeviceInfo device_;
  Sharing sharing_;
  MemoryBudget min_budget_;
  bool has_cpu_transform_ = false;
  Calculator* pool_calculator_ = nullptr;  // while this rank serves a pool
  double work_ = 0;
  u64 device_peak_ = 0;
};

}  // namespace pidigits::mpi
