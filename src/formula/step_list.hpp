// A value's tree, as steps in the order in which they are computed. A repeated part is one step.
#pragma once

#include <map>

#include "formula/value.hpp"
#include "series/series.hpp"

namespace pidigits {

// The hash of a formula that is pi and nothing else.
inline constexpr u64 kPiAlone = 0;

struct FormulaStep {
  Value value;
  std::vector<std::size_t> operands;  // earlier steps
  u64 hash = 0;                       // of all that its value depends on, which names it in checkpoints
  std::shared_ptr<const Series> series = {};

  // What the trial evaluation found.
  double log2_value = 0, log2_upper = 0;
  int sign = 0;  // 1 or -1 where it is proven
};

class StepList {
 public:
  static constexpr std::size_t kMaxSteps = 10'000;

  // Adds the steps that are new, and returns the index of the value's own. Throws InputError past the limit.
  std::size_t add(const Value& value);

  const std::vector<FormulaStep>& steps() const { return steps_; }
  // Of the numbers in all the nodes that were seen.
  u64 number_bits() const { return number_bits_; }

 private:
  struct Seen {
    Value value;  // keeps the node's address from being used again
    std::size_t index;
  };

  std::vector<FormulaStep> steps_;
  std::map<const Node*, Seen> by_node_;
  std::map<std::pair<std::string, std::vector<std::size_t>>, std::size_t> by_content_;
  u64 number_bits_ = 0;
};

}  // namespace pidigits
