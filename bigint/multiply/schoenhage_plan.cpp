// Chooses the length of Schönhage and Strassen's transform, its groups, and where its points lie.
#include <cmath>

#include "bigint/multiply/planner.hpp"
#include "bigint/multiply/schoenhage.hpp"

namespace pidigits {
namespace {

// So many points may be lost to the rounding of the operands and the window to whole pieces.
constexpr u64 kSparePoints = 3;
// With more, K times a column would not fit the limb that N has beyond 2 M.
constexpr int kMaxStages = 30;

u64 operands_of(const Product& product) { return product.terms[0].x == product.terms[0].y ? 1 : 2; }

// The limbs that the transform must span. Those above may wrap around onto those below the window.
u64 span_of(const Product& product) {
  return std::max(product.first + product.out.size, product.full_size() - product.first);
}

Totals cost_of_sums(const Calculator& calculator, const Product& product, const SchoenhagePlan& plan) {
  constexpr double kSumsOfSetup = 20;  // that take as long to start as a product by remainders
  const Memory& memory = calculator.memory();
  const RemainderCosts& costs = calculator.settings().traits.remainder_costs;
  const auto& [x, y] = product.terms[0];
  const u64 operands = operands_of(product), bytes = plan.points() * (plan.ring + 1) * sizeof(u64);
  const auto transforms = static_cast<double>(operands + 1);
  // For each point. A butterfly is three sums, which read five points and write three.
  const double sums = transforms * (1.5 * plan.stages + 1) + 2;
  const double accesses = transforms * (4 * plan.stages + 1) + 7;
  // An outer pass writes and reads each spectrum, and the columns are written and read once more.
  const double fetches = plan.is_one_group() ? 0 : 2 * transforms * plan.outer_passes() + 2;

  const Totals in_group = calculator.cost_of_moving(plan.group_tier(), bytes) * accesses;
  Totals fetching = calculator.cost_of_moving(plan.tier, bytes) * fetches +
                    calculator.cost_of_moving({product.out, x, operands == 1 ? Limbs{} : y});
  const auto ranks = static_cast<double>(memory.ranks());
  const bool is_shared = memory.tier(plan.group_tier()).is_external();
  if (!is_shared) fetching.seconds *= ranks;  // a pool's rate is that of all links
  const double sum_seconds = costs.setup / kSumsOfSetup +
                             costs.column_pass * static_cast<double>(plan.ring) / (is_shared ? ranks : 1);
  return Totals{0, sums * static_cast<double>(plan.points()) * sum_seconds} + in_group + fetching;
}

}  // namespace

std::optional<SchoenhagePlan> plan_schoenhage(Calculator& calculator, const Product& product,
                                              const Arenas& room, int stages, int inner_stages,
                                              std::size_t tier) {
  const u64 points = u64{1} << stages, operands = operands_of(product);
  const u64 piece = ceil_div(span_of(product), points - kSparePoints);
  SchoenhagePlan plan{stages, piece, round_up(2 * piece + 1, points / 2), inner_stages, tier};
  if (plan.group_size(operands) > room[plan.group_tier()].room()) return std::nullopt;

  Arenas left = room;
  for (u64 i = 0; i < operands && !plan.is_one_group(); ++i) {
    if (!left[tier].take(points * plan.pitch())) return std::nullopt;
  }
  if (!left[plan.group_tier()].take(plan.group_size(operands))) return std::nullopt;

  const u64 size = plan.ring + 1;
  const Limbs group = calculator.memory().imagine_in(plan.group_tier(), plan.group_size(operands));
  const Product of_points{group.top(2 * size),
                          {{group.low(size), group.from((operands - 1) * size).low(size)}}};
  plan.sums = cost_of_sums(calculator, product, plan);
  plan.seconds = plan.sums.seconds + static_cast<double>(points) * seconds_whole(calculator, of_points, left);
  return plan.seconds == HUGE_VAL ? std::nullopt : std::optional(plan);
}

// N is a multiple of K / 2, so beyond K^2 = 4 n the points would be mostly padding.
std::optional<SchoenhagePlan> plan_schoenhage(Calculator& calculator, const Product& product,
                                              const Arenas& room) {
  constexpr int kMaxOuterPasses = 12;
  std::optional<SchoenhagePlan> best;
  for (std::size_t tier = 0; tier < calculator.memory().open_tiers(); ++tier) {
    if (room[tier].room() < 2 * span_of(product)) continue;
    for (int stages = 3; stages <= kMaxStages && u64{1} << 2 * stages <= 4 * span_of(product); ++stages) {
      // The smallest group for each number of passes, until one fits. One group is a way of its own.
      for (int passes = 0; passes <= (tier == Memory::kDevice ? 0 : kMaxOuterPasses); ++passes) {
        const auto plan = plan_schoenhage(calculator, product, room, stages, stages / (passes + 1), tier);
        if (plan && (!best || plan->seconds < best->seconds)) best = plan;
        if (plan && passes != 0) break;
      }
    }
  }
  return best;
}

}  // namespace pidigits
