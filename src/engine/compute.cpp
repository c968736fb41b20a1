#include "engine/compute.hpp"

#include <fmt/format.h>
#include <gmpxx.h>

#include "bigint/integer/fixed.hpp"
#include "bigint/integer/mpz.hpp"
#include "checks/digit_hash.hpp"
#include "engine/rounding.hpp"

namespace pidigits {
namespace {

constexpr u64 kLastDigits = 50;

// The places that are wanted in one base, and the last one that the value's precision reaches.
struct Places {
  int base;
  u64 wanted;
  u64 end;
};

// Adds 2^-bits.
void nudge(Calculator& calculator, BinaryValue& value, u64 bits) {
  const i64 shift = bits_of(value.fraction_limbs) - static_cast<i64>(bits);
  calculator.combine({value.limbs, {value.limbs}, {fixed::constant(calculator, 1, 1), 1, shift}});
  value.residue = value.residue + Residue(2).power(shift);
}

std::string integer_text(Calculator& calculator, const BinaryValue& value, int base) {
  if (calculator.is_dry_run()) return "0";
  mpz_class integer;
  to_mpz(calculator, integer.get_mpz_t(), value.limbs.from(value.fraction_limbs));
  return integer.get_str(base);
}

Converted convert(Calculator& calculator, const Job& job, const BinaryValue& value, Places places,
                  Observer& observer) {
  const auto [base, wanted, end] = places;
  if (job.verify) observer.enter(Phase::checks);
  const ExpectedHash expected =
      job.verify ? expected_hash(calculator, value.limbs, value.fraction_limbs, value.residue, wanted, base)
                 : ExpectedHash{};

  observer.enter(Phase::conversion);
  Converted result;
  const Digits& digits = result.digits.emplace(calculator, value.limbs.low(value.fraction_limbs), end, base);
  observer.produced(digits.leaves().items(digits.leaves().count / 2, 1).top(1));
  result.tally = digits.read(wanted);
  result.integer_part = integer_text(calculator, value, base);
  for (const char letter : result.integer_part)
    result.hash = result.hash * Residue(base) + Residue(digit_value(letter));
  result.hash = result.hash * Residue(base).power(wanted) + result.tally.hash;
  result.last_digits = digits.excerpt(wanted - std::min(wanted, kLastDigits), wanted);
  // The value is off by less than 1 in the last guard digit. That, like the conversion's rounding, can reach
  // the digits before the guard only through a run of zeros or of nines.
  const std::string guard = digits.excerpt(wanted, end);
  const auto is_all = [&](char digit) { return guard.find_first_not_of(digit) == std::string::npos; };
  result.guard_is_nines = is_all(base == 10 ? '9' : 'f');
  if (value.precise)
    result.truncation = is_all('0') || result.guard_is_nines ? Truncation::on_boundary : Truncation::proven;
  // Where the truncation is in doubt, so is the hash.
  result.hash_agrees =
      expected.sound && (expected.hash == result.hash || result.truncation != Truncation::proven);
  const bool rounds_to_zero = job.round && result.integer_part == "0" && result.tally.counts[0] == wanted;
  if (value.negative && !rounds_to_zero) result.integer_part.insert(0, 1, '-');
  return result;
}

Evidence conversion_evidence(const char* name, const Converted& result, Places places) {
  return {{name,
           fmt::format("the residue of the digits with that of the binary value times {}^{}, modulo 2^61 - 1",
                       places.base, places.wanted)},
          result.hash_agrees,
          "the digits' residue is not that of the binary value"};
}

}  // namespace

Computed compute(Calculator& calculator, const Job& job, Observer& observer) {
  BinaryValue value = (job.constant == nullptr ? binary_pi : binary_constant)(calculator, job, observer);
  if (value.clearance != 0) nudge(calculator, value, value.clearance + 1);
  if (job.round) add_half_unit(calculator, job, value);
  const Places places{job.base, job.digits, job.digits + job.guard_digits};
  Computed result{convert(calculator, job, value, places, observer), {}, value.evidence, value.far_digits};
  result.evidence.push_back(conversion_evidence("conversion", result, places));
  if (job.with_hex) {
    // Rounding down keeps each hex unit at least as large as the decimal one. So the bound on the error, and
    // the clearance, hold for the hex places too.
    const Places hex{16, hex_places(places.wanted), hex_places(places.end)};
    result.hex = convert(calculator, job, value, hex, observer);
    result.evidence.push_back(conversion_evidence("hex_conversion", *result.hex, hex));
  }
  return result;
}

}  // namespace pidigits
