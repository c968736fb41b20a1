#include "engine/boundary.hpp"

#include <fmt/format.h>

#include "formula/constant.hpp"
#include "platform/error.hpp"

namespace pidigits {
namespace {

constexpr u64 kWideGuardDigits = 10'000;
// Of a boundary, on either side of its point.
constexpr u64 kShownDigits = 40;

u64 max_guard_digits(const Job& job) {
  return job.constant != nullptr ? job.constant->primary.max_guard_digits() : kWideGuardDigits;
}

// The number that ends within these places, which the guard digits lead up to or away from. With rounding it
// is the halfway point below that.
std::string boundary_text(const Converted& result, int base, u64 places, bool round) {
  u64 shown = std::min(places, kShownDigits);
  const std::string leading = result.digits->excerpt(0, shown);
  const char filler = !result.guard_is_nines ? '0' : base == 10 ? '9' : 'f';
  const u64 fillers = result.tally.counts[digit_value(filler)] - std::ranges::count(leading, filler);
  const bool is_whole = places == shown || (!round && fillers == places - shown);
  const bool negative = result.integer_part.starts_with('-');
  mpz_class number(result.integer_part.substr(negative ? 1 : 0) + leading, base);
  if (is_whole && result.guard_is_nines) ++number;
  if (is_whole && round) {
    number = 10 * number - 5;
    ++shown;
  }
  std::string text = fmt::format("{:0>{}}", number.get_str(base), shown + 1);
  const std::size_t point = text.size() - shown;
  text.insert(point, 1, '.');
  if (is_whole) text.erase(std::max(text.find_last_not_of('0'), point - 1) + 1);
  if (text.ends_with('.')) text.pop_back();
  if (point > kShownDigits) text.replace(kShownDigits / 2, point - kShownDigits, "...");
  return fmt::format(
      "{}{}{}{}", negative && number != 0 ? "-" : "", base == 16 ? "hex " : "", text,
      is_whole ? "" : fmt::format("... (a number that ends within {} places)", places + (round ? 1 : 0)));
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
