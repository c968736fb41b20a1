#include "formula/step_list.hpp"

#include <fmt/format.h>

#include "checkpoint/checksum.hpp"
#include "platform/error.hpp"

namespace pidigits {

// The text that is hashed here is part of the checkpoints' format.
std::size_t StepList::add(const Value& value) {
  const Node& node = value.node();
  if (const auto seen = by_node_.find(&node); seen != by_node_.end()) return seen->second.index;
  FormulaStep step{value, {}};
  number_bits_ += bit_length(node.number);
  std::string own = fmt::format("{} {} {}", static_cast<int>(node.operation), static_cast<int>(node.role),
                                node.number.get_str(16));
  for (const Polynomial& polynomial : node.polynomials) own += polynomial.text();
  std::string deep = own;
  for (const Value& operand : node.operands) {
    step.operands.push_back(add(operand));
    deep += fmt::format(" {}", steps_[step.operands.back()].hash);
  }
  for (const Value& operand : node.named_with) {
    StepList apart;
    const std::size_t index = apart.add(operand);
    deep += fmt::format(" {}", apart.steps()[index].hash);
  }
  const auto [entry, is_new] = by_content_.emplace(std::pair(own, step.operands), steps_.size());
  if (is_new) {
    step.hash = hash_of(std::as_bytes(std::span(deep)));
    if (steps_.size() == kMaxSteps)
      throw InputError(fmt::format("the formula has over {} operations", kMaxSteps));
    steps_.push_back(std::move(step));
  }
  by_node_.emplace(&node, Seen{value, entry->second});
  return entry->second;
}

}  // namespace pidigits
