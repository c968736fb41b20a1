#include "series/level_plan.hpp"

#include <array>
#include <cmath>

#include "kernels/ntt/shape.hpp"
#include "series/sizes.hpp"

namespace pidigits {
namespace {

// The seconds of one transform within a full batch, by the multiplier's own estimates.
class TransformTimes {
 public:
  explicit TransformTimes(const Calculator& calculator)
      : multiplier_(*calculator.settings().multiplier),
        batch_(calculator.settings().traits.max_batch_limbs) {}

  double operator()(double limbs) {
    const auto shape = ntt::Shape::holding(static_cast<u64>(std::max(limbs, 8.0)) + 1);
    double& seconds = known_[shape.stages][shape.leaf - ntt::kMinLeaf];
    if (seconds == 0) seconds = transform_seconds(shape.length());
    return seconds;
  }

  // Of any call, however short.
  double latency() const { return product_seconds(kSeriesLeafLimbs, 1); }

 private:
  // One that is longer than a batch is taken to cost as much a point.
  double transform_seconds(u64 points) const {
    const u64 length = std::min(points, batch_);
    const u64 count = batch_ / length;
    return product_seconds(length, count) / 3 * static_cast<double>(points) /
           static_cast<double>(length * count);
  }

  double product_seconds(u64 length, u64 count) const {
    const Limbs batch{nullptr, length, count, static_cast<i64>(length)};
    const Product product{batch, {{batch.low(length / 2), batch.low(length / 2 - 1)}}};
    return multiplier_.estimate({&product, 1}).value_or(Estimate{}).seconds;
  }

  const Multiplier& multiplier_;
  u64 batch_;
  double known_[kLimbBits][ntt::kMaxLeaf - ntt::kMinLeaf + 1] = {};
};

// Later terms are longer and need less precision, so the series is modelled in parts. Sizes are in limbs.
constexpr u64 kParts = 4;
struct Part {
  double q_per_term, r_per_term, precision;
};
using Parts = std::array<Part, kParts>;

Parts model_parts(const Segment& segment, u64 first, u64 last, u64 precision) {
  Parts parts{};
  for (u64 part = 0; part < kParts; ++part) {
    const u64 middle = first + (last - first) * (2 * part + 1) / (2 * kParts);
    const u64 end = first + (last - first - 1) * (part + 1) / kParts;
    const double r_per_term = log2_at(segment.terms.r, end) / kLimbBits;
    parts[part] = {std::max(log2_at(segment.terms.q, end) / kLimbBits, r_per_term), r_per_term,
                   static_cast<double>(precision_after(segment, first, middle, precision))};
  }
  return parts;
}

// The levels that divide, up to some level, and what the tree has cost and lost by then.
struct Choice {
  u64 dividing = 0;  // a bit for each
  double seconds = 0;
  double lost = 0;  // D, in limbs
};

// The time of a tree with leaves of one length, for any choice of dividing levels.
class TreeModel {
 public:
  TreeModel(TransformTimes& times, const Segment& segment, const Parts& parts, u64 first, u64 last,
            u64 leaf_terms)
      : times_(times),
        latency_(times.latency()),
        total_terms_(static_cast<double>(last - first)),
        parts_(parts) {
    for (u64 terms = leaf_terms; 2 * terms <= last - first && levels_.size() < Levels::kMaxLevels;
         terms *= 2) {
      levels_.push_back({static_cast<double>(terms), log2_common_factor(segment, terms) / kLimbBits,
                         static_cast<double>(zero_limbs_of_q(segment, terms))});
    }
  }

  // Of the levels that can divide: those whose merges lie within a batch.
  int levels_within(u64 batch_limit) const {
    return static_cast<int>(std::ranges::count_if(levels_, [&](const Level& level) {
      return 4 * level.terms * parts_.back().q_per_term <= static_cast<double>(batch_limit);
    }));
  }

  int levels() const { return static_cast<int>(levels_.size()); }

  // The choice, extended by the next level.
  Choice after(Choice choice, int index, bool divides) const {
    const Level& level = levels_[index];
    const double divisor = divides ? level.common_factor - choice.lost : 0;
    const double merges = total_terms_ / kParts / (2 * level.terms);
    for (const Part& part : parts_) {
      const double q = part.q_per_term * level.terms - choice.lost;
      if (q > part.precision) continue;  // from here on numbers are cut to the precision anyway
      const double r = part.r_per_term * level.terms - choice.lost;
      choice.seconds += merges * merge_seconds(2 * r - divisor, 2 * q - divisor);
      if (!divides) continue;
      const double quotient = q - level.zeros_of_q - divisor;
      choice.seconds +=
          merges * 2 * (times_(2 * (r - divisor)) + times_(2 * quotient)) + setup_seconds(quotient) / kParts;
    }
    choice.dividing |= u64{divides} << index;
    choice.lost = 2 * choice.lost + divisor;
    return choice;
  }

 private:
  struct Level {
    double terms, common_factor, zeros_of_q;
  };

  // R shares a transform with T, or has a length of its own.
  double merge_seconds(double r, double q) const {
    return 7 * times_(q) + std::min(2 * times_(q), 3 * times_(r));
  }

  // The divisor's product tree, and Newton's steps for its inverse. Both also wait for the host.
  double setup_seconds(double size) const {
    return 24 * times_(size) +
           6 * latency_ * static_cast<double>(std::bit_width(static_cast<u64>(std::max(size, 0.0)) / 64) + 3);
  }

  TransformTimes& times_;
  double latency_, total_terms_;
  Parts parts_;
  std::vector<Level> levels_;
};

// Dynamic programming, level by level. A choice goes on only if it has lost clearly more than every cheaper
// one. The first `within` levels may divide.
Choice choose_dividing(const TreeModel& model, int within) {
  constexpr double kClearlyMore = 1.02;
  std::vector<Choice> choices(1);
  for (int level = 0; level < model.levels(); ++level) {
    std::vector<Choice> trials;
    for (const Choice& choice : choices) {
      trials.push_back(model.after(choice, level, false));
      if (level < within) trials.push_back(model.after(choice, level, true));
    }
    std::ranges::stable_sort(trials, {}, &Choice::seconds);
    choices.clear();
    for (const Choice& trial : trials) {
      if (choices.empty() || trial.lost > kClearlyMore * choices.back().lost) choices.push_back(trial);
    }
  }
  return choices.front();
}

}  // namespace

Levels plan_levels(const Calculator& calculator, const Segment& segment, u64 first, u64 last, u64 precision) {
  // Shorter leaves are left out: they would add a level that costs more than the leaves' own work.
  const u64 maximum = terms_that_fit(segment, first, last);
  if (last - first < 4 * maximum) return {maximum, {}, BatchLimits::of(calculator)};
  constexpr u64 kMaxTrials = 6;
  const Parts parts = model_parts(segment, first, last, precision);
  const bool has_common_factors = !segment.terms.harmonic && log2_common_factor(segment, last - first) > 1;
  TransformTimes times(calculator);
  Levels best;
  double min_seconds = HUGE_VAL;
  for (u64 terms = maximum; 4 * terms > 3 * maximum; terms -= 2 * ceil_div(maximum, 8 * kMaxTrials)) {
    const TreeModel model(times, segment, parts, first, last, terms);
    const Choice choice =
        choose_dividing(model, has_common_factors ? model.levels_within(calculator.batch_limit()) : 0);
    if (choice.seconds < min_seconds) {
      min_seconds = choice.seconds;
      best = {terms, choice.dividing, BatchLimits::of(calculator)};
    }
  }
  return best;
}

}  // namespace pidigits
