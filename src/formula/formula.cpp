#include "formula/formula.hpp"

#include "bigint/integer/fixed.hpp"
#include "bigint/radix/digits.hpp"
#include "checkpoint/checkpoints.hpp"
#include "formula/bit_burst.hpp"
#include "formula/located.hpp"
#include "formula/pi.hpp"
#include "formula/step.hpp"
#include "platform/host.hpp"

namespace pidigits {
namespace {

// The trial evaluation's usual sizes. The last tells from zero whatever is above about 10^-20000.
constexpr u64 kTrialSizes[] = {fixed::kMinSize, 32, 128, 1100};
constexpr u64 kMaxTrialTerms = u64{1} << 27;  // more would take minutes
// For the error that grows with the number of steps in an iteration.
constexpr u64 kSpareLimbs = 2;

// The most that the sizes of a formula's parts add to kWideGuardDigits.
constexpr double kMaxExtraGuardDigits = 5'000'000;

// A number too small to be told from zero, such as -exp(-1e20), may still have a sign that its form shows.
int sign_of(const FormulaStep& step, const Real& value, const std::vector<FormulaStep>& steps) {
  if (value.is_distinct()) return value.negative ? -1 : 1;
  const Node& node = step.value.node();
  const auto operand = [&](std::size_t index) { return steps[step.operands[index]].sign; };
  switch (node.operation) {
    case Operation::exp:
      return 1;
    case Operation::abs:
      return std::abs(operand(0));
    case Operation::atan:
      return operand(0);
    case Operation::sin:
    case Operation::tan:
      return steps[step.operands[0]].log2_upper < 0 ? operand(0) : 0;
    case Operation::add:
      return operand(0) == operand(1) ? operand(0) : 0;
    case Operation::multiply:
    case Operation::divide:
      return operand(0) * operand(1);
    case Operation::scale:
      return operand(0) * sgn(node.number);
    case Operation::power:
      return node.number.get_num() % 2 == 0 ? std::abs(operand(0)) : operand(0);
    default:
      return 0;
  }
}

std::shared_ptr<const Series> analyse_series(const std::vector<Polynomial>& pqr) {
  auto series = std::make_shared<const Series>(pqr[0], pqr[1], pqr[2]);
  if (series->plan(kTrialSizes[0]).parts.back().segment.last > kMaxTrialTerms)
    throw LimitError("the series needs more than 2^27 terms for its first 150 digits");
  return series;
}

// Version 0.1 saved pi alone in fixed point, with the residues of its last product and of the limbs that were
// dropped from that. A real's first scalar is a double of at least 1, which no residue looks like.
bool is_fixed_point_pi(const Piece& piece) {
  return piece.node == kPiAlone && piece.scalars[0] < Residue::kPrime;
}

Real load_real(const RealArithmetic& reals, Checkpoints& checkpoints, const Piece& piece) {
  const auto& scalars = piece.scalars;
  SealedBuffer limbs{std::move(checkpoints.load<1>(piece)[0]), Residue(scalars[4])};
  if (is_fixed_point_pi(piece)) {
    limbs.residue = (Residue(scalars[0]) - Residue(scalars[1])) / Residue::limb_base().power(limbs.size - 1);
    return pi_from_product(reals, limbs, limbs.size);
  }
  return {std::make_shared<const SealedBuffer>(std::move(limbs)), std::bit_cast<double>(scalars[0]),
          scalars[1] != 0, static_cast<i64>(scalars[2]), std::bit_cast<double>(scalars[3])};
}

void save_real(Checkpoints& checkpoints, const Real& x) {
  checkpoints.save(
      {.milestone = Milestone::value,
       .scalars = {std::bit_cast<u64>(x.leading), x.negative ? 1U : 0U, static_cast<u64>(x.exponent),
                   std::bit_cast<u64>(x.error), x.mantissa->residue.value()}},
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
    if (uses[index] != 0) saved[index] = checkpoints_of(steps[index]).found(Milestone::value);
    if (uses[index] == 0 || !saved[index].empty()) continue;
    for (const std::size_t operand : steps[index].operands) ++uses[operand];
  }
  std::vector<Real> values(steps.size());
  for (std::size_t index = 0; index < steps.size(); ++index) {
    if (uses[index] == 0) continue;
    const FormulaStep& step = steps[index];
    Checkpoints checkpoints = checkpoints_of(step);
    const Node& node = step.value.node();
    Real& value = values[index];
    if (saved[index].empty()) {
      std::vector<StepOperand> operands;
      for (const std::size_t operand : step.operands)
        operands.push_back({--uses[operand] == 0 ? std::move(values[operand]) : values[operand],
                            steps[operand].log2_value, steps[operand].log2_upper, steps[operand].sign});
      value =
          at_location(node.where, [&] { return compute_step(step, operands, context, checkpoints, size); });
      computed(index, value);
    } else {
      value = load_real({context.calculator, size}, checkpoints, saved[index].front());
    }
    if (node.operation == Operation::pi && context.check_pi) {
      context.observer.enter(Phase::checks);
      value = context.check_pi(value);
    }
    const bool is_last = index + 1 == steps.size();
    if (saved[index].empty() &&
        (is_last ? checkpoints.enabled() : is_long(node.operation) && checkpoints.due())) {
      // A fault that was saved would fail every later run too.
      Checker(context.calculator).confirm(*value.mantissa);
      save_real(checkpoints, value);
    }
  }
  return values.back();
}

}  // namespace

// BBP follows all of pi's pieces, and sees a fault in any but the last.
bool is_checked_on_resuming(const Piece& piece) {
  return piece.scalars[kCheckedScalar] != 0 ||
         (piece.node == kPiAlone && (piece.milestone != Milestone::value || is_fixed_point_pi(piece)));
}

Formula::Formula(const Value& value, const Formula* other) {
  StepList list;
  at_location(value.node().where, [&] { return list.add(value); });
  steps_ = list.steps();
  if (root().operation == Operation::pi) {  // which needs no trial
    if (root().role == Role::primary) steps_.back().hash = kPiAlone;
    steps_.back().sign = 1;
    log2_upper_ = 2;
    return;
  }
  if (other != nullptr && other->hash() == hash()) {
    *this = *other;
    return;
  }
  for (FormulaStep& step : steps_) {
    if (const Node& node = step.value.node(); node.operation == Operation::series)
      step.series = at_location(node.where, [&] { return analyse_series(node.polynomials); });
  }
  evaluate_on_trial();
  drop_unneeded_steps();
}

// A small angle needs no pi. That may leave steps which nothing uses.
void Formula::drop_unneeded_steps() {
  std::vector<bool> is_used(steps_.size());
  is_used.back() = true;
  for (std::size_t index = steps_.size(); index-- > 0;) {
    FormulaStep& step = steps_[index];
    if (is_circular(step.value.node().operation) &&
        steps_[step.operands[0]].log2_upper <= real::kLog2ReducedAngle)
      step.operands.pop_back();
    if (!is_used[index]) step = {0, {}};
    for (const std::size_t operand : step.operands) is_used[operand] = true;
  }
}

void Formula::evaluate_on_trial() {
  const DeviceInfo host = describe_host();
  Calculator calculator(CalculatorSettings::of(host, MultiplierChoice::gmp, 1, host.free_memory));
  Observer nobody;
  const auto note = [&](std::size_t index, const Real& x) {
    steps_[index].log2_value = x.log2_value();
    steps_[index].log2_upper = x.log2_upper();
    steps_[index].sign = sign_of(steps_[index], x, steps_);
  };
  for (std::size_t trial = 0;; ++trial) {
    trial_size_ = trial < std::size(kTrialSizes) ? kTrialSizes[trial] : 4 * trial_size_;
    const bool is_wide = trial + 1 >= std::size(kTrialSizes);
    try {
      const Real value = run_steps(steps_, {calculator, nobody}, trial_size_, note);
      log2_upper_ = value.log2_upper();
      log2_error_ = value.log2_error();
      // A value that large terms cancel in is tried again, for a closer bound on its integer part.
      if (value.is_distinct() || log2_upper_ < kLimbBits || is_wide) return;
    } catch (const PrecisionError&) {
      if (is_wide && trial_size_ >= limbs_for_digits(max_guard_digits(), 10)) throw;
    }
  }
}

// A part of size t, or of size 1 / t, may put the value within a small power of t of a boundary: exp(t) - t
// is within t^2 of 1. A part that is beyond the limit is no reason to try.
u64 Formula::max_guard_digits() const {
  constexpr double kHighestPower = 4;
  double scale = 0;  // in digits
  const auto consider = [&](double bits) {
    if (const double digits = std::abs(bits) * std::log10(2); digits < kMaxExtraGuardDigits)
      scale = std::max(scale, digits);
  };
  for (const FormulaStep& step : steps_) {
    consider(step.log2_value);
    const auto& node = step.value.node();
    consider(static_cast<double>(bit_length(node.number)));
    if (node.operation == Operation::zeta) consider(node.number.get_d());  // its part 2^-n
  }
  return kWideGuardDigits + static_cast<u64>(std::min(kHighestPower * scale, kMaxExtraGuardDigits));
}

std::size_t Formula::long_steps() const {
  return std::ranges::count_if(steps_,
                               [](const FormulaStep& step) { return is_long(step.value.node().operation); });
}

std::vector<std::string> Formula::sources() const {
  std::vector<std::string> names;
  for (const FormulaStep& step : steps_) {
    const char* name = step.value.node().source.name;
    if (name != nullptr && std::ranges::count(names, std::string_view(name)) == 0) names.emplace_back(name);
  }
  return names;
}

bool Formula::is_conjectured() const {
  return std::ranges::any_of(steps_,
                             [](const FormulaStep& step) { return step.value.node().source.conjectured; });
}

u64 Formula::short_size() const {
  constexpr u64 kShortLimbs = 150;
  return trial_size_ + kShortLimbs;
}

// Saved pieces are found by this size, so it must stay as it is.
u64 Formula::size_for(u64 bits) const {
  if (root().operation == Operation::pi) return std::max(bits / kLimbBits + kErrorLimbs, fixed::kMinSize);
  const double more_bits = std::max(static_cast<double>(bits) + log2_error_, 0.0);
  return trial_size_ + static_cast<u64>(std::ceil(more_bits / kLimbBits)) + kSpareLimbs;
}

Real Formula::evaluate(const FormulaContext& context, u64 size) const {
  return run_steps(steps_, context, size, [](std::size_t, const Real&) {});
}

}  // namespace pidigits
