// Plans jobs for many H100s, and prints the table of docs/mpi.md. Nothing is measured: the figures are the
// plan's own counts of work and bytes. Build it with `cmake --build build --target pidigits-ranks-model`.
#include <fmt/format.h>

#include "engine/team.hpp"

namespace {

using namespace pidigits;

constexpr double kGiB = 1 << 30;
constexpr MemoryBudget kBudget{u64{78} << 30, u64{1} << 40};

// A plan only asks a team for its size and its budget.
class ImaginedTeam final : public Team {
 public:
  explicit ImaginedTeam(int ranks) : ranks_(ranks) {}

  int size() const override { return ranks_; }
  MemoryBudget min_budget() const override { return kBudget; }
  Sharing sharing() const override { return {}; }

  DeviceInfo start(const Job& /*job*/) override { unused(); }
  std::unique_ptr<ExternalStore> open_pool(const PoolPlan& /*plan*/,
                                           std::unique_ptr<ExternalStore> /*disk*/) override {
    unused();
  }
  std::vector<RankReport> reports(RankReport /*own*/) override { unused(); }
  void poll() override { unused(); }
  void order(const TermRange& /*range*/, const SumLimbs& /*sum*/) override { unused(); }
  SumResidues collect(const TermRange& /*range*/, Backend& /*backend*/, const PartialSum& /*into*/) override {
    unused();
  }
  std::vector<bbp::Sum> bbp_sums(const bbp::Windows& /*windows*/, bbp::Terms /*terms*/) override { unused(); }

 private:
  [[noreturn]] static void unused() { throw std::logic_error("an imagined team cannot work"); }

  int ranks_;
};

}  // namespace

int main() {
  const DeviceInfo h100{{DeviceKind::cuda}, "H100", kBudget.device, kBudget.device, 132, false, 90};
  fmt::print("| digits | cards | pool of each host | bytes moved a digit | products | transfers | both |\n");
  for (const double digits : {1e10, 1e11, 1e12}) {
    for (const int ranks : {8, 64}) {
      ImaginedTeam team(ranks);
      const std::optional<Plan> plan = try_plan({.digits = static_cast<u64>(digits), .team = &team}, h100);
      if (!plan) return 1;
      const double moved = plan->external_bytes;
      const double transfers = moved * plan->settings.tiers.back().byte_seconds;
      fmt::print("| {:.0e} | {} | {:.0f} GiB | {:.0f} | {:.3g} s | {:.3g} s | {:.3g} s |\n", digits, ranks,
                 static_cast<double>(plan->pooled_bytes) / ranks / kGiB, moved / digits,
                 plan->seconds - transfers, transfers, plan->seconds);
    }
  }
}
