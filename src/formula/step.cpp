#include "formula/step.hpp"

#include "bigint/real/functions.hpp"
#include "formula/bit_burst.hpp"
#include "formula/pi.hpp"
#include "formula/special.hpp"
#include "formula/zeta.hpp"

namespace pidigits {
namespace {

// Powers of two cost nothing.
Real scaled(const RealArithmetic& reals, Real x, const mpq_class& factor) {
  if (factor == 0) return reals.integer(i64{0});
  const auto twos_of = [](const mpz_class& n) { return mpz_scan1(n.get_mpz_t(), 0); };
  const mpz_class numerator = abs(factor.get_num()) >> twos_of(factor.get_num());
  const mpz_class denominator = factor.get_den() >> twos_of(factor.get_den());
  if (numerator != 1) x = reals.multiply(x, reals.integer(numerator.get_mpz_t()));
  if (denominator != 1) x = reals.divide(x, reals.integer(denominator.get_mpz_t()));
  return (factor < 0 ? -x : x)
      .times_two_to(static_cast<i64>(twos_of(factor.get_num())) -
                    static_cast<i64>(twos_of(factor.get_den())));
}

// Other roots than the square one come from y = x^(-1/q): x^(p/q) = x^c y^(qc - p), with c = ceil(p/q).
Real raised(const RealArithmetic& reals, const Real& x, const mpq_class& exponent) {
  constexpr int kHugeExponent = 1 << 30;
  const mpz_class& p = exponent.get_num();
  const mpz_class& q = exponent.get_den();
  const auto power = [&](const Real& base, const mpz_class& n) { return reals.power(base, n.get_mpz_t()); };
  // A huge power of x might overflow, where its reciprocal is only very small.
  if (q == 1 && p < -kHugeExponent) return power(reals.divide(reals.integer(1), x), -p);
  if (q == 1) return p > 0 ? power(x, p) : reals.divide(reals.integer(1), power(x, -p));
  if (q == 2 && p > 0) return power(reals.square_root(x), p);
  const bool negative = x.negative && q % 2 != 0;
  Real y = real::inverse_root(reals, negative ? -x : x, low_limb(q));
  if (negative) y = -y;
  if (p < 0) return power(y, -p);
  const mpz_class whole = p / q + 1;
  y = power(y, q * whole - p);
  return reals.multiply(power(x, whole), y);
}

Real circular(const RealArithmetic& reals, Operation operation, const std::vector<StepOperand>& x) {
  const double log2_bound = x[0].log2_upper;
  const real::Direction point =
      log2_bound <= real::kLog2ReducedAngle
          ? real::direction_of(reals, x[0].value, log2_bound)
          : real::direction_of(reals, real::reduced_angle(reals, x[0].value, log2_bound, x[1].value), 3);
  return reals.divide(operation == Operation::cos ? point.cosine : point.sine,
                      operation == Operation::tan ? point.cosine : real::length_of(reals, point));
}

// Under which the report counts the operation. A series has two phases of its own.
Phase phase_of(Operation operation) {
  switch (operation) {
    case Operation::pi:
    case Operation::log:
    case Operation::exp:
    case Operation::sin:
    case Operation::cos:
    case Operation::tan:
    case Operation::atan:
    case Operation::zeta:
      return Phase::series;
    case Operation::power:
    case Operation::agm:
      return Phase::square_root;
    case Operation::add:
    case Operation::multiply:
    case Operation::scale:
      return Phase::last_product;
    default:
      return Phase::division;
  }
}

Real result_of(const FormulaStep& step, const std::vector<StepOperand>& x, const FormulaContext& context,
               Checkpoints& checkpoints, u64 size) {
  const Node& node = step.value.node();
  const RealArithmetic reals(context.calculator, size);
  const SeriesContext own{context.calculator, context.observer, checkpoints, context.team};
  switch (node.operation) {
    case Operation::rational:
      return scaled(reals, reals.integer(node.number.get_num_mpz_t()), mpq_class(1, node.number.get_den()));
    case Operation::pi:
      return compute_pi(own, node.algorithm, reals, step.hash == kPiAlone ? size : size + kErrorLimbs);
    case Operation::series:
      return sum_series(own, *step.series, size);
    case Operation::euler: {
      Checkpoints others(context.checkpoints, size, context.calculator, context.observer, step.hash + 1);
      return euler_constant({own, {own.calculator, own.observer, others, own.team}}, node.role, x[0].value,
                            x[1].value, size);
    }
    case Operation::gamma:
      return gamma_function(own, node.role, node.number, x[0].value, size);
    case Operation::add:
      return reals.add(x[0].value, x[1].value);
    case Operation::multiply:
      return reals.multiply(x[0].value, x[1].value);
    case Operation::divide:
      return reals.divide(x[0].value, x[1].value);
    case Operation::scale:
      return scaled(reals, x[0].value, node.number);
    case Operation::power:
      return raised(reals, x[0].value, node.number);
    case Operation::agm:
      return real::agm(reals, x[0].value, x[1].value, std::abs(x[0].log2_value - x[1].log2_value) + 0.02);
    case Operation::log:
      reals.require_positive(x[0].value, node.argument_name);
      return real::log(reals, x[0].value, std::abs(x[0].log2_value) + 0.02);
    case Operation::sin:
    case Operation::cos:
    case Operation::tan:
      return circular(reals, node.operation, x);
    case Operation::atan:
      return real::atan(reals, x[0].value, x[0].log2_upper);
    case Operation::abs:
      return x[0].value.negative ? -x[0].value : x[0].value;
    case Operation::zeta:
      return zeta_function(reals, node.role, low_limb(node.number.get_num()));
    case Operation::exp:
      break;
  }
  if (x[0].sign < 0 && x[0].log2_value > real::kLog2MaxExponent - 0.5)
    return real::vanishing_exp(reals, x[0].value);
  return real::exp(reals, x[0].value, x[0].log2_upper);
}

}  // namespace

Real compute_step(const FormulaStep& step, const std::vector<StepOperand>& operands,
                  const FormulaContext& context, Checkpoints& checkpoints, u64 size) {
  context.observer.enter(phase_of(step.value.node().operation));
  Real result = result_of(step, operands, context, checkpoints, size);
  if (result.mantissa->size > size / 2) context.observer.produced(*result.mantissa);
  return result;
}

bool is_long(Operation operation) {
  using enum Operation;
  return std::ranges::count(std::array{rational, add, multiply, divide, scale, power, abs}, operation) == 0;
}

}  // namespace pidigits
