#include "engine/boundary.hpp"

#include <fmt/format.h>

#include "formula/constant.hpp"
#include "platform/error.hpp"

namespace pidigits {
namespace {

// Of a boundary, on either side of its point.
constexpr u64 kShownDigits = 40;

u64 max_guard_digits(const Job& job) { return constant_of(job).primary.max_guard_digits(); }

// number / base^places, with the middle of a long integer part left out.
std::string point_text(const mpz_class& number, int base, u64 places) {
  const std::string digits = fmt::format("{:0>{}}", number.get_str(base), places + 1);
  std::string integer_part = digits.substr(0, digits.size() - places);
  if (integer_part.size() > kShownDigits)
    integer_part.replace(kShownDigits / 2, integer_part.size() - kShownDigits, "...");
  return integer_part + '.' + digits.substr(digits.size() - places);
}

// "1.250" as "1.25", and "1.000" as "1".
std::string without_final_zeros(std::string text) {
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

// Whether all places after the `leading` ones are the digit that the guard repeats, zeros or nines.
bool rest_is_like_guard(const Converted& result, int base, u64 places, std::string_view leading) {
  const char nine = base == 10 ? '9' : 'f';
  const char digit = result.guard_is_nines ? nine : '0';
  const u64 in_rest = result.tally.counts[digit_value(digit)] - std::ranges::count(leading, digit);
  return in_rest == places - leading.size();
}

// The boundary is the number that ends within these places, which the guard digits lead up to or away from.
// With rounding it is the halfway point below that. One that goes on past the shown places is cut there.
std::string boundary_text(const Converted& result, int base, u64 places, bool round) {
  const u64 shown = std::min(places, kShownDigits);
  const std::string leading = result.digits->excerpt(0, shown);
  const bool negative = result.integer_part.starts_with('-');
  mpz_class number(result.integer_part.substr(negative ? 1 : 0) + leading, base);

  std::string text;
  if (shown == places || (!round && rest_is_like_guard(result, base, places, leading))) {
    if (result.guard_is_nines) ++number;
    if (round) number = 10 * number - 5;
    text = without_final_zeros(point_text(number, base, round ? shown + 1 : shown));
  } else {
    text = fmt::format("{}... (a number that ends within {} places)", point_text(number, base, shown),
                       round ? places + 1 : places);
  }
  return fmt::format("{}{}{}", negative && number != 0 ? "-" : "", base == 16 ? "hex " : "", text);
}

bool is_proven(const Job& job, const Converted& result, int base, u64 places) {
  if (result.truncation == Truncation::proven) return true;
  if (job.guard_digits < max_guard_digits(job)) return false;
  if (result.truncation == Truncation::imprecise)
    throw CheckError("the truncation check failed: the value is less precise than was planned");
  throw BoundaryError(
      fmt::format("the last digit cannot be proven: {} more digits do not tell the value from {}",
                  job.guard_digits, boundary_text(result, base, places, job.round)));
}

}  // namespace

// A rational's must reach its clearance.
u64 first_guard_digits(const Job& job) {
  const mpq_class* rational = rational_value_of(job.constant);
  return job.guard_digits + (rational != nullptr ? 4 + bit_length(rational->get_den()) / 3 : 0);
}

// Each try costs the whole job again, so a long job takes long strides.
u64 next_guard_digits(const Job& job) {
  return std::min(std::max({4 * job.guard_digits, kWideGuardDigits, job.digits / 4}), max_guard_digits(job));
}

bool is_decided(const Job& job, const Computed& result) {
  return is_proven(job, result, job.base, job.digits) &&
         (!result.hex || is_proven(job, *result.hex, 16, hex_places(job.digits)));
}

}  // namespace pidigits
