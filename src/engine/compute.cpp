#include "engine/compute.hpp"

#include <gmpxx.h>

#include "bigint/integer/mpz.hpp"
#include "bigint/real/fixed.hpp"
#include "checks/digit_hash.hpp"

namespace pidigits {
namespace {

constexpr u64 kLastDigits = 50;

// Adds 2^-bits.
void nudge(Calculator& calculator, BinaryValue& value, u64 bits) {
  const i64 shift = bits_of(value.fraction_limbs) - static_cast<i64>(bits);
  calculator.combine({value.limbs, {value.limbs}, {fixed::constant(calculator, 1, 1), 1, shift}});
  value.residue = value.residue + Residue(2).power(shift);
}

std::string integer_text(Calculator& calculator, const BinaryValue& value, int base) {
  if (calculator.is_rehearsal()) return "0";
  mpz_class integer;
  to_mpz(calculator, integer.get_mpz_t(), value.limbs.from(value.fraction_limbs));
  return integer.get_str(base);
}

Computed convert(Calculator& calculator, const Job& job, const BinaryValue& value, Observer& observer) {
  if (job.verify) observer.enter(Phase::checks);
  const ExpectedHash expected = job.verify ? expected_hash(calculator, value.limbs, value.fraction_limbs,
                                                           value.residue, job.digits, job.base)
                                           : ExpectedHash{};

  observer.enter(Phase::conversion);
  Computed result;
  const u64 end = job.digits + job.guard_digits;
  const Digits& digits =
      result.digits.emplace(calculator, value.limbs.low(value.fraction_limbs), end, job.base);
  observer.produced(digits.leaves().items(digits.leaves().count / 2, 1).top(1));
  result.tally = digits.read(job.digits);
  result.integer_part = integer_text(calculator, value, job.base);
  for (const char letter : result.integer_part)
    result.hash = result.hash * Residue(job.base) + Residue(digit_value(letter));
  result.hash = result.hash * Residue(job.base).power(job.digits) + result.tally.hash;
  result.last_digits = digits.excerpt(job.digits - std::min(job.digits, kLastDigits), job.digits);
  // The value is off by less than 1 in the last guard digit. That, like the conversion's rounding, can reach
  // the digits before the guard only through a run of zeros or of nines.
  const std::string guard = digits.excerpt(job.digits, end);
  const auto is_all = [&](char digit) { return guard.find_first_not_of(digit) == std::string::npos; };
  const bool decided = value.precise && !is_all('0') && !is_all(job.base == 10 ? '9' : 'f');
  if (decided) result.truncation = Truncation::proven;
  result.evidence = value.evidence;
  // Where the truncation is in doubt, so is the hash.
  result.evidence.push_back({"conversion", expected.sound && (expected.hash == result.hash || !decided),
                             "the digits' residue is not that of the binary value"});
  result.far_digits = value.far_digits;
  return result;
}

}  // namespace

Computed compute(Calculator& calculator, const Job& job, Observer& observer) {
  BinaryValue value = (job.constant == nullptr ? binary_pi : binary_constant)(calculator, job, observer);
  if (value.clearance != 0) nudge(calculator, value, value.clearance + 1);
  Computed result = convert(calculator, job, value, observer);
  if (result.truncation == Truncation::needs_more_digits && value.precise &&
      job.guard_digits >= kMostGuardDigits) {
    // Just above the boundary, truncation gives the boundary itself.
    result = {};
    nudge(calculator, value, bits_for_digits(job.digits, job.base) + 8);
    result = convert(calculator, job, value, observer);
    result.truncation = Truncation::taken_as_boundary;
    if (result.integer_part == "0" && result.tally.counts[0] == job.digits) value.negative = false;
  }
  if (value.negative) result.integer_part.insert(0, 1, '-');
  return result;
}

}  // namespace pidigits
