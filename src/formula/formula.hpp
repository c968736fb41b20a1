// A value's tree, as steps in the order in which they are computed. A repeated part is one step.
//
// The formula is first evaluated at a few hundred bits on the host. That finds every argument outside a
// domain before any long work, and shows how large the value is and how many bits cancel on the way to it.
#pragma once

#include "bigint/observer.hpp"
#include "bigint/real/real.hpp"
#include "formula/value.hpp"
#include "series/series.hpp"

namespace pidigits {

class CheckpointFolder;
class SeriesTeam;

struct FormulaContext {
  Calculator& calculator;
  Observer& observer;
  CheckpointFolder* checkpoints = nullptr;
  SeriesTeam* team = nullptr;
};

struct FormulaStep {
  Value value;
  std::vector<std::size_t> operands;  // earlier steps
  u64 hash;                           // of all that its value depends on, which names it in checkpoints
  std::shared_ptr<const Series> series;
  double log2_value = 0;  // by the first evaluation
};

class Formula {
 public:
  static constexpr std::size_t kMostSteps = 10'000;

  // Throws InputError or LimitError, with the place. Where `other` is the same formula, what it found out is
  // taken over.
  explicit Formula(const Value& value, const Formula* other = nullptr);

  const Node& root() const { return steps_.back().value.node(); }
  u64 hash() const { return steps_.back().hash; }
  std::size_t long_steps() const;

  // At least log2 of the absolute value.
  double log2_upper() const { return log2_upper_; }
  // The limbs at which the error is expected to be below 2^-bits.
  u64 size_for(u64 bits) const;

  Real evaluate(const FormulaContext& context, u64 size) const;

 private:
  void survey();

  std::vector<FormulaStep> steps_;
  u64 survey_size_ = 0;
  double log2_upper_ = 0;
  double log2_error_ = 0;  // at that size
};

}  // namespace pidigits
