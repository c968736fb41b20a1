// Faults are found by the operations themselves, or by BBP in the case of pi. A wrong formula or bound is
// found by a second formula.
#include "engine/binary_value.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bigint/radix/digits.hpp"
#include "checkpoint/folder.hpp"
#include "engine/far_bbp.hpp"
#include "engine/team.hpp"
#include "formula/constant.hpp"
#include "formula/pi.hpp"
#include "kernels/limbs/view.h"

namespace pidigits {
namespace {

// The trial evaluation and the dry run have met whatever is wrong with the formula itself.
Real evaluate_planned(const Formula& formula, const FormulaContext& context, u64 size) {
  const auto blame_fault = [&](const Error& error) {
    if (!context.calculator.is_dry_run())
      throw CheckError(fmt::format("a fault has damaged a value: {}", error.what()));
  };
  try {
    return formula.evaluate(context, size);
  } catch (const InputError& error) {
    blame_fault(error);
    throw;
  } catch (const LimitError& error) {
    blame_fault(error);
    throw;
  }
}

// The formula's size follows from the error of its trial evaluation, which another release may have put a
// limb higher or lower. Its spare limbs allow for that, so a run goes on at the size of what is saved.
u64 primary_size(const Job& job, i64 bits) {
  const u64 usual = constant_of(job).primary.size_for(bits);
  if (job.checkpoints == nullptr || constant_of(job).is_pi()) return usual;
  for (const u64 size : {usual - 1, usual, usual + 1, usual + 2}) {
    if (std::ranges::count(job.checkpoints->pieces(), size, &Piece::precision) != 0) return size;
  }
  return usual;
}

// Compares the lowest 16 hex digits that pi's error leaves alone. A fault that is within 1 in the last of
// them would pass, so the result has a wider error bound.
Real check_by_bbp(Calculator& calculator, const Job& job, const Real& pi, std::vector<PassedCheck>& passed) {
  constexpr u64 kDigits = kLimbBits / 4;
  constexpr i64 kUnitBits = kPiErrorBits + 4;
  if (calculator.is_dry_run()) return pi;
  const i64 fraction_bits = bits_of(pi.mantissa->size - 1) - kUnitBits;
  const u64 place = fraction_bits / 4 - kDigits + 1;
  std::vector<u64> end = download(calculator, pi.mantissa->low(kErrorLimbs + 1));
  const u64 found = shifted_limb({end.data(), end.size()}, pi.exponent - kUnitBits, 0, 0);
  const Job unsaved{.threads = job.threads, .team = job.team};
  const BbpComparison digits{place, far_bbp_digits(unsaved, calculator.settings().device, place, kDigits),
                             fmt::format("{:016x}", found)};
  if (found - std::stoull(digits.bbp_digits, nullptr, 16) + 1 > 2) {
    throw CheckError(fmt::format("the bbp check failed: the value has {} at hex place {}, and BBP gives {}",
                                 digits.value_digits, place, digits.bbp_digits));
  }
  passed.push_back({"bbp", "pi's last 16 trusted hex digits with the BBP formula's, to within 1", digits});
  return pi.widened(static_cast<double>(2 - fraction_bits));
}

// Compares the value with the check formula's, in full or at a few thousand digits. There the primary formula
// is run again too, since only a value's last digits show a wrong bound on a series' tail. The full run has
// another size than the first, so that it never loads that one's checkpoints. Returns log2 of the largest
// fault that a full run would have passed.
double check_by_second_formula(Calculator& calculator, const Job& job, bool full, double log2_error,
                               BinaryValue& value) {
  const auto& [name, identity, primary, check] = constant_of(job);
  const bool is_independent = primary.hash() != check.hash();
  const std::string check_name =
      fmt::format("{}{}", full ? "" : "short_", is_independent ? "second_formula" : "recomputation");
  const i64 bits = bits_of(value.fraction_limbs);
  const auto compare = [&](const Formula& formula, u64 size) {
    Observer nobody;  // all of this counts as the check
    const RealArithmetic reals(calculator, (full ? value.limbs.size : size) + 3);
    const Real again = evaluate_planned(
        formula, {calculator, nobody, full ? job.checkpoints : nullptr, full ? job.team : nullptr}, size);
    const Real stored = reals.from_limbs(value.limbs, -bits).widened(log2_error);
    if (!reals.subtract(value.negative ? -stored : stored, again).may_be_zero() && !calculator.is_dry_run())
      throw CheckError(fmt::format("the {} check failed: the two values differ", check_name));
    return again.log2_error();
  };
  const u64 full_size = std::max(check.size_for(bits), primary_size(job, bits) + 1);
  const double log2_passed = compare(check, full ? full_size : std::min(check.short_size(), full_size));
  if (!full && is_independent && primary.short_size() < primary.size_for(bits))
    compare(primary, primary.short_size());

  const std::vector<std::string> sources = check.sources();
  const std::string other = !is_independent   ? "the same formula's at another precision"
                            : sources.empty() ? "another formula's"
                                              : fmt::format("those of {}", fmt::join(sources, ", "));
  value.checks.push_back({check_name, fmt::format("{} digits with {}", full ? "all" : "the first", other)});
  return full ? log2_passed : -HUGE_VAL;
}

}  // namespace

bool computes_twice(const Job& job) {
  return job.verify && (job.second_formula || constant_of(job).primary.is_conjectured() ||
                        (job.checkpoints != nullptr &&
                         !std::ranges::all_of(job.checkpoints->pieces(), is_checked_on_resuming)));
}

BinaryValue binary_value(Calculator& calculator, const Job& job, Observer& observer) {
  const Constant& constant = constant_of(job);
  const Formula& formula = constant.primary;
  const bool twice = computes_twice(job);
  CheckLog& log = calculator.checks();
  log.enabled = job.verify && !twice;

  BinaryValue value;
  value.fraction_limbs = limbs_for_digits(job.digits + job.guard_digits, job.base) + 1;
  // An error bound is a logarithm in a double. Each operation rounds it up, by 12 bits at 1e15 digits.
  value.fraction_limbs += value.fraction_limbs >> 38;
  const i64 bits = bits_of(value.fraction_limbs);
  FormulaContext context{calculator, observer, job.checkpoints, job.team};
  if (log.enabled || (job.verify && constant.is_pi()))
    context.check_pi = [&](const Real& pi) { return check_by_bbp(calculator, job, pi, value.checks); };
  Real x = evaluate_planned(formula, context, primary_size(job, bits));

  observer.enter(Phase::conversion);
  const auto integer_limbs = static_cast<u64>(std::max(formula.log2_upper() + 2, 0.0) / kLimbBits) + 1;
  const i64 shift = x.exponent + bits - bits_of(x.mantissa->size - 1);
  const Checker checker(calculator);
  value.limbs = {calculator.allocate(value.fraction_limbs + integer_limbs),
                 checker.shifted(*x.mantissa, shift)};
  calculator.combine({value.limbs, {*x.mantissa, 1, shift}});
  x.mantissa.reset();
  calculator.compact({&value.limbs});
  checker.confirm(value.limbs);
  if (twice) value.limbs.residue = Checker(calculator, true).seal(value.limbs).residue;
  log.enabled = false;
  for (const Check* passed : log.passed) value.checks.push_back({passed->name, passed->compared});

  const int sign = x.is_distinct() ? (x.negative ? -1 : 1) : formula.sign();
  value.negative = sign != 0 ? sign < 0 : x.negative && x.leading != 0;
  double log2_error = log2_sum({x.log2_error(), -static_cast<double>(bits)});

  // A fraction a / b that is not on a boundary is 1 / b of the last place from it, or with rounding half
  // that. A value below the last place needs only its sign.
  const u64 place_bits = bits_for_digits(job.digits, job.base);
  if (const mpq_class* rational = rational_value_of(&constant)) {
    value.clearance = place_bits + bit_length(rational->get_den()) + 2;
  } else if (sign != 0 && x.log2_upper() < -static_cast<double>(place_bits + 1) && !job.round) {
    value.clearance = place_bits + 1;
  }

  // For pi alone, BBP was a second formula already.
  if (twice || (job.verify && !constant.is_pi())) {
    observer.enter(Phase::checks);
    log2_error = log2_sum({log2_error, check_by_second_formula(calculator, job, twice, log2_error, value)});
  }
  value.precise =
      log2_error < -static_cast<double>(bits_for_digits(job.digits + job.guard_digits, job.base) + 4);
  return value;
}

}  // namespace pidigits
