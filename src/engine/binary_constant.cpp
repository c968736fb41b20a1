// Other constants have no BBP, and residues cannot follow truncated products. A root or a quotient of
// rationals is multiplied back. Any other value is computed again, by its parts' second formulas. That is
// done at another size, so that it never loads the first computation's checkpoints.
#include "bigint/radix/digits.hpp"
#include "checks/power.hpp"
#include "engine/binary_value.hpp"
#include "engine/team.hpp"
#include "formula/constant.hpp"

namespace pidigits {
namespace {

struct Comparison {
  Evidence evidence;
  double log2_error;  // of what x was compared with
};

Comparison check_constant(const RealArithmetic& reals, const Job& job, const Real& x, u64 bits) {
  const auto& [name, identity, primary, check] = *job.constant;
  const Node& root = primary.root();
  if (root.operation == Operation::rational)
    return {{{"product", "the value times the denominator with the numerator"},
             may_be_power(reals, x, root.number, 1),
             "the quotient times the denominator is not the numerator"},
            -HUGE_VAL};
  if (const mpq_class* base = root.operation == Operation::power ? root.operands[0].rational() : nullptr;
      base != nullptr && root.number.get_den() != 1 && primary.log2_upper() > -static_cast<double>(bits)) {
    return {{{"power", "the root's power with its argument"},
             may_be_power(reals, x, *base, root.number),
             "the root's power is not its argument"},
            -HUGE_VAL};
  }
  Observer nobody;  // all of this counts as the check
  const u64 size = std::max(check.size_for(bits), primary.size_for(bits) + 1);
  const Real again = check.evaluate({reals.calculator(), nobody, job.checkpoints, job.team}, size);
  const PassedCheck claim =
      primary.hash() == check.hash()
          ? PassedCheck{"recomputation", "the value with that of the same formula at a higher precision"}
          : PassedCheck{"second_formula", "the value with that of an independent formula"};
  return {{claim, reals.subtract(x, again).may_be_zero(), "the two values differ"}, again.log2_error()};
}

}  // namespace

BinaryValue binary_constant(Calculator& calculator, const Job& job, Observer& observer) {
  const Formula& formula = job.constant->primary;
  BinaryValue value;
  value.fraction_limbs = limbs_for_digits(job.digits + job.guard_digits, job.base) + 1;
  const i64 bits = bits_of(value.fraction_limbs);
  Real x = formula.evaluate({calculator, observer, job.checkpoints, job.team}, formula.size_for(bits));

  observer.enter(Phase::conversion);
  const auto integer_limbs = static_cast<u64>(std::max(formula.log2_upper() + 2, 0.0) / kLimbBits) + 1;
  value.limbs = calculator.allocate(value.fraction_limbs + integer_limbs);
  calculator.combine({value.limbs, {*x.mantissa, 1, x.exponent + bits - bits_of(x.mantissa->size - 1)}});
  x.mantissa.reset();
  const int sign = x.is_distinct() ? (x.negative ? -1 : 1) : formula.sign();
  value.negative = sign != 0 ? sign < 0 : x.negative && x.leading != 0;
  double log2_error = log2_sum({x.log2_error(), -static_cast<double>(bits)});

  // A fraction a / b that is not on a boundary is 1 / b of the last place from it, or with rounding half
  // that. A value below the last place needs only its sign.
  const u64 place_bits = bits_for_digits(job.digits, job.base);
  if (const mpq_class* rational = rational_value_of(job.constant)) {
    value.clearance = place_bits + bit_length(rational->get_den()) + 2;
  } else if (sign != 0 && x.log2_upper() < -static_cast<double>(place_bits + 1) && !job.round) {
    value.clearance = place_bits + 1;
  }

  if (job.verify) {
    observer.enter(Phase::checks);
    value.residue = calculator.backend().residue(value.limbs);
    const RealArithmetic reals(calculator, value.limbs.size + 3);
    const Real stored = reals.from_limbs(value.limbs, -bits).widened(log2_error);
    const Comparison comparison = check_constant(reals, job, value.negative ? -stored : stored, bits);
    value.evidence.push_back(comparison.evidence);
    log2_error = log2_sum({log2_error, comparison.log2_error});  // a fault this small would have passed
  }
  value.precise =
      log2_error < -static_cast<double>(bits_for_digits(job.digits + job.guard_digits, job.base) + 4);
  return value;
}

}  // namespace pidigits
