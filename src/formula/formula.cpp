#include "formula/formula.hpp"

#include <fmt/format.h>

#include <map>

#include "bigint/real/fixed.hpp"
#include "checkpoint/checkpoints.hpp"
#include "checkpoint/checksum.hpp"
#include "formula/located.hpp"
#include "formula/step.hpp"
#include "platform/host.hpp"

namespace pidigits {
namespace {

// The survey's sizes. The last tells from zero whatever is above about 10^-20000.
constexpr u64 kSurveySizes[] = {fixed::kLeastSize, 32, 128, 1100};
constexpr u64 kMostSurveyTerms = u64{1} << 27;  // more would take minutes
// For the error that grows with the number of steps in an iteration.
constexpr u64 kSpareLimbs = 2;

class StepList {
 public:
  std::size_t add(const Value& value) {
    const Node& node = value.node();
    if (const auto seen = by_node_.find(&node); seen != by_node_.end()) return seen->second;
    FormulaStep step{value, {}, 0, nullptr};
    std::string own = fmt::format("{} {} {}", static_cast<int>(node.operation), static_cast<int>(node.route),
                                  node.number.get_str(16));
    for (const Polynomial& polynomial : node.polynomials) own += polynomial.text();
    std::string deep = own;
    for (const Value& operand : node.operands) {
      step.operands.push_back(add(operand));
      deep += fmt::format(" {}", steps_[step.operands.back()].hash);
    }
    const auto [entry, is_new] = by_content_.emplace(std::pair(own, step.operands), steps_.size());
    if (is_new) {
      step.hash = hash_of(std::as_bytes(std::span(deep)));
      if (steps_.size() == Formula::kMostSteps)
        throw InputError(
            fmt::format("{}: the formula has over {} operations", node.where, Formula::kMostSteps));
      steps_.push_back(std::move(step));
    }
    return by_node_[&node] = entry->second;
  }

  std::vector<FormulaStep> finish() { return std::move(steps_); }

 private:
  std::vector<FormulaStep> steps_;
  std::map<const Node*, std::size_t> by_node_;
  std::map<std::pair<std::string, std::vector<std::size_t>>, std::size_t> by_content_;
};

std::shared_ptr<const Series> analyse_series(const std::vector<Polynomial>& pqr) {
  auto series = std::make_shared<const Series>(pqr[0], pqr[1], pqr[2]);
  if (series->plan(kSurveySizes[0]).parts.back().segment.last > kMostSurveyTerms)
    throw LimitError("the series needs more than 2^27 terms for its first 150 digits");
  return series;
}

Real load_real(Checkpoints& checkpoints, const Piece& piece) {
  return {std::make_shared<const Buffer>(std::move(checkpoints.load<1>(piece)[0])),
          std::bit_cast<double>(piece.scalars[0]), piece.scalars[1] != 0, static_cast<i64>(piece.scalars[2]),
          std::bit_cast<double>(piece.scalars[3])};
}

void save_real(Checkpoints& checkpoints, const Real& x) {
  checkpoints.save({.stage = Stage::value,
                    .scalars = {std::bit_cast<u64>(x.leading), x.negative ? 1U : 0U,
                                static_cast<u64>(x.exponent), std::bit_cast<u64>(x.error)}},
                   {*x.mantissa});
}

// A value is kept until its last use. One that was saved is loaded, and needs no operands. `computed` hears
// each.
Real run_steps(const std::vector<FormulaStep>& steps, const FormulaContext& context, u64 size,
               const std::function<void(std::size_t, const Real&)>& computed) {
  const auto checkpoints_of = [&](const FormulaStep& step) {
    return Checkpoints(context.checkpoints, size, context.calculator, context.observer, step.hash);
  };
  std::vector<std::size_t> uses(steps.size());
  std::vector<std::vector<Piece>> saved(steps.size());
  uses.back() = 1;
  for (std::size_t index = steps.size(); index-- > 0;) {
    if (uses[index] != 0) saved[index] = checkpoints_of(steps[index]).found(Stage::value);
    if (uses[index] == 0 || !saved[index].empty()) continue;
    for (const std::size_t operand : steps[index].operands) ++uses[operand];
  }
  std::vector<Real> values(steps.size());
  for (std::size_t index = 0; index < steps.size(); ++index) {
    if (uses[index] == 0) continue;
    const FormulaStep& step = steps[index];
    Checkpoints checkpoints = checkpoints_of(step);
    if (!saved[index].empty()) {
      values[index] = load_real(checkpoints, saved[index].front());
      continue;
    }
    std::vector<StepOperand> operands;
    for (const std::size_t operand : step.operands)
      operands.push_back(
          {--uses[operand] == 0 ? std::move(values[operand]) : values[operand], steps[operand].log2_value});
    values[index] = at_location(step.value.node().where,
                                [&] { return compute_step(step, operands, context, checkpoints, size); });
    computed(index, values[index]);
    const bool is_last = index + 1 == steps.size();
    if (is_last || (is_long(step.value.node().operation) && checkpoints.due()))
      save_real(checkpoints, values[index]);
  }
  return values.back();
}

}  // namespace

Formula::Formula(const Value& value, const Formula* other) {
  StepList list;
  list.add(value);
  steps_ = list.finish();
  if (other != nullptr && other->hash() == hash()) {
    *this = *other;
    return;
  }
  for (FormulaStep& step : steps_) {
    if (const Node& node = step.value.node(); node.operation == Operation::series)
      step.series = at_location(node.where, [&] { return analyse_series(node.polynomials); });
  }
  survey();
}

void Formula::survey() {
  const DeviceInfo host = describe_host();
  Calculator calculator(CalculatorSettings::of(host, MultiplierChoice::gmp, 1, host.free_memory));
  Observer nobody;
  for (const u64 size : kSurveySizes) {
    try {
      const Real value = run_steps(steps_, {calculator, nobody}, size, [&](std::size_t index, const Real& x) {
        steps_[index].log2_value = x.log2_value();
      });
      survey_size_ = size;
      log2_upper_ = value.log2_upper();
      log2_error_ = value.log2_error();
      // A value that large terms cancel in is tried again, for a closer bound on its integer part.
      if (value.is_distinct() || log2_upper_ < kLimbBits) return;
    } catch (const PrecisionError&) {
      if (size == *std::rbegin(kSurveySizes)) throw;
    }
  }
}

std::size_t Formula::long_steps() const {
  return std::ranges::count_if(steps_,
                               [](const FormulaStep& step) { return is_long(step.value.node().operation); });
}

u64 Formula::size_for(u64 bits) const {
  const double more_bits = std::max(static_cast<double>(bits) + log2_error_, 0.0);
  return survey_size_ + static_cast<u64>(std::ceil(more_bits / kLimbBits)) + kSpareLimbs;
}

Real Formula::evaluate(const FormulaContext& context, u64 size) const {
  return run_steps(steps_, context, size, [](std::size_t, const Real&) {});
}

}  // namespace pidigits
