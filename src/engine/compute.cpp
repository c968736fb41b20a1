#include "engine/compute.hpp"

#include <gmpxx.h>

#include "bigint/integer/fixed.hpp"
#include "bigint/integer/mpz.hpp"
#include "checks/digit_hash.hpp"
#include "engine/rounding.hpp"

namespace pidigits {
namespace {

constexpr u64 kLastDigits = 50;

constexpr Check kHexConversionCheck{"hex_conversion", "the hex text with the binary value",
                                    kConversionCheck.otherwise};

// The places that are wanted in one base, and the last one that the value's precision reaches.
struct Places {
  int base;
  u64 wanted;
  u64 end;
  const Check& check;
};

// Adds 2^-bits.
void nudge(Calculator& calculator, BinaryValue& value, u64 bits) {
  const i64 shift = bits_of(value.fraction_limbs) - static_cast<i64>(bits);
  calculator.combine({value.limbs, {value.limbs}, {fixed::constant(calculator, 1, 1), 1, shift}});
  value.limbs.residue = value.limbs.residue + Residue(2).power(shift);
}

std::string integer_text(Calculator& calculator, const BinaryValue& value, int base) {
  if (calculator.is_dry_run()) return "0";
  mpz_class integer;
  to_mpz(calculator, integer.get_mpz_t(), value.limbs.from(value.fraction_limbs));
  return integer.get_str(base);
}

// One digit past the end is converted too, since the last may come out too low by 1. The check covers every
// digit that is used: the guard digits, and those that the report quotes.
Converted convert(Calculator& calculator, const Job& job, const BinaryValue& value, const Places& places,
                  Observer& observer) {
  const auto& [base, wanted, end, check] = places;
  Residue expected(0);
  if (job.verify) {
    observer.enter(Phase::checks);
    expected = expected_hash(calculator, value.limbs, value.fraction_limbs, end + 1, base);
  }

  observer.enter(Phase::conversion);
  Converted result;
  Digits& digits = result.digits.emplace(calculator, value.limbs.low(value.fraction_limbs), end + 1, base);
  observer.produced(digits.leaves().items(digits.leaves().count / 2, 1).top(1));
  const u64 quoted = std::min(wanted, kLastDigits);
  result.tally = digits.tally(wanted - quoted);
  const std::string tail = digits.excerpt(wanted - quoted, end + 1);
  result.last_digits = tail.substr(0, quoted);
  tally_text(result.tally, result.last_digits, base);
  result.integer_part = integer_text(calculator, value, base);
  DigitTally all;
  tally_text(all, result.integer_part, base);
  all.append(result.tally, wanted, base);
  result.hash = all.hash;
  tally_text(all, tail.substr(quoted), base);

  // The value is off by less than 1 in the last guard digit. That, like the conversion's rounding, can reach
  // the digits before the guard only through a run of zeros or of nines.
  const std::string guard = tail.substr(quoted, end - wanted);
  const auto is_all = [&](char digit) { return guard.find_first_not_of(digit) == std::string::npos; };
  result.guard_is_nines = is_all(base == 10 ? '9' : 'f');
  if (value.precise)
    result.truncation = is_all('0') || result.guard_is_nines ? Truncation::on_boundary : Truncation::proven;
  // Digits that are not proven are not delivered either.
  Checker(calculator, job.verify && result.truncation == Truncation::proven)
      .require((expected - all.hash).value() <= 1, check);
  const bool rounds_to_zero = job.round && result.integer_part == "0" && result.tally.counts[0] == wanted;
  if (value.negative && !rounds_to_zero) result.integer_part.insert(0, 1, '-');
  return result;
}

}  // namespace

Computed compute(Calculator& calculator, const Job& job, Observer& observer) {
  BinaryValue value = binary_value(calculator, job, observer);
  if (value.clearance != 0) nudge(calculator, value, value.clearance + 1);
  if (job.round) add_half_unit(calculator, job, value);
  const auto convert_checked = [&](const Places& places) {
    if (job.verify) value.checks.push_back({places.check.name, places.check.compared});
    return convert(calculator, job, value, places, observer);
  };
  const u64 end = job.digits + job.guard_digits;
  Computed result{convert_checked({job.base, job.digits, end, kConversionCheck}), {}, {}};
  // Rounding down keeps each hex unit at least as large as the decimal one. So the bound on the error, and
  // the clearance, hold for the hex places too.
  if (job.with_hex)
    result.hex = convert_checked({16, hex_places(job.digits), hex_places(end), kHexConversionCheck});
  result.checks = std::move(value.checks);
  return result;
}

}  // namespace pidigits
