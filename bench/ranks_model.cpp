// Plans jobs for many H100s, and prints the table of docs/mpi.md. Nothing is measured: the figures are the
// plan's own counts of work and bytes. Build it with `cmake --build build --target pidigits-ranks-model`.
#include <fmt/format.h>

#include "engine/team.hpp"

namespace {

using namespace pidigits;

constexpr double kGiB = 1 << 30;

// A plan only asks a team for its size, its budget, its devices and its links.
class ImaginedTeam final : public Team {
 public:
  ImaginedTeam(int ranks, MemoryBudget budget, double link_rate)
      : ranks_(ranks), budget_(budget), link_rate_(link_rate) {}

  int size() const override { return ranks_; }
  MemoryBudget min_budget() const override { return budget_; }
  double link_byte_seconds() const override { return 1 / link_rate_; }
  bool has_cpu_transform() const override { return budget_.is_one_memory; }
  Sharing sharing() const override { return {}; }

  DeviceInfo start(const Job& /*job*/) override { unused(); }
  std::unique_ptr<ExternalStore> open_pool(const PoolPlan& /*plan*/,
                                           std::unique_ptr<ExternalStore> /*disk*/) override {
    unused();
  }
  std::vector<RankReport> reports(RankReport /*own*/) override { unused(); }
  void poll() override { unused(); }
  void order(const TermRange& /*range*/, const SumLimbs& /*sum*/) override { unused(); }
  SumResidues collect(const TermRange& /*range*/) override { unused(); }
  std::vector<bbp::Sum> bbp_sums(const bbp::Windows& /*windows*/, bbp::Terms /*terms*/) override { unused(); }

 private:
  [[noreturn]] static void unused() { throw std::logic_error("an imagined team cannot work"); }

  int ranks_;
  MemoryBudget budget_;
  double link_rate_;
};

void print_row(double digits, int ranks, const DeviceInfo& device, MemoryBudget budget, double link_rate) {
  ImaginedTeam team(ranks, budget, link_rate);
  const Plan plan = try_plan({.digits = static_cast<u64>(digits),
                              .threads = 1,
                              .host_memory = budget.is_one_memory ? budget.device : 0,
                              .team = &team},
                             device)
                        .value_or(Plan{});
  const double transfers = plan.external_bytes / link_rate / ranks;
  fmt::print("| {:.0e} | {} x {}, {:.3g} GiB | {:g} GB/s | {:.3g} GiB | {:.0f} | {:.3g} s | {:.3g} s |\n",
             digits, ranks, device.name, static_cast<double>(budget.device) / kGiB, link_rate / 1e9,
             static_cast<double>(plan.pooled_bytes) / ranks / kGiB, plan.external_bytes / digits, transfers,
             plan.seconds);
}

}  // namespace

// The rows for cores can be held against the bytes that a real run reports.
int main() {
  fmt::print("| digits | ranks | link | pool of each | bytes moved a digit | transfers | in all |\n");
  for (const auto& [ranks, bytes] :
       {std::pair{1, u64{2} << 30}, {2, u64{2} << 30}, {8, u64{2} << 30}, {8, u64{128} << 20}})
    print_row(1e8, ranks, {{}, "core", bytes, bytes}, {bytes, 0, true}, 10e9);
  constexpr MemoryBudget kCard{u64{78} << 30, u64{1} << 40};
  const DeviceInfo h100{{DeviceKind::cuda}, "H100", kCard.device, kCard.device, 132, false, 90};
  print_row(1e10, 1, h100, kCard, 10e9);
  for (const double digits : {1e10, 1e11}) {
    for (const double link_rate : {10e9, 50e9, 300e9}) print_row(digits, 8, h100, kCard, link_rate);
  }
  print_row(1e12, 64, h100, kCard, 50e9);
}
