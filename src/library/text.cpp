// Integers from and to strings.
#include <charconv>

#include "bigint/integer/natural.hpp"
#include "library/value.hpp"

namespace pidigits {
namespace {

using library::Turn;
using library::Value;

constexpr std::size_t kHexDigitsPerLimb = 16;
constexpr std::size_t kDecimalsPerLimb = 19;
constexpr std::string_view kWhiteSpace = " \t\n\v\f\r";

void require_base(int base) {
  if (base != 10 && base != 16) throw InputError("base " + std::to_string(base) + " is neither 10 nor 16");
}

// The digits of `text` from `start` on in groups of `width`, the lowest group first.
std::vector<u64> read_groups(std::string_view text, std::size_t start, int base, std::size_t width) {
  if (start >= text.size()) throw InputError("the number has no digits");
  std::vector<u64> groups(ceil_div(text.size() - start, width));
  const char* next = text.data() + start;
  for (std::size_t index = groups.size(); index-- > 0;) {
    const char* end = text.data() + text.size() - index * width;
    next = std::from_chars(next, end, groups[index], base).ptr;
    if (next != end) {
      throw InputError("character " + std::to_string(next - text.data() + 1) +
                       " of the number is not a digit in base " + std::to_string(base));
    }
  }
  return groups;
}

// Joins neighbours as high 10^digits + low, a whole level of the tree at once.
Buffer join_decimals(Backend& backend, const std::vector<u64>& groups) {
  Buffer parts = backend.allocate(1, groups.size());
  backend.upload({parts.data, groups.size()}, groups.data());
  for (Buffer scale = natural::power(backend, 10, kDecimalsPerLimb); parts.count > 1;) {
    scale.keep(scale.low(parts.size));
    Buffer joined = backend.allocate(2 * parts.size, parts.evens().count);
    backend.combine({joined});  // the last part may have no neighbour above it
    backend.multiply({{joined.items(0, parts.count / 2), {{parts.odds(), scale}}}});
    backend.combine({joined, {joined}, {parts.evens()}});
    parts = std::move(joined);
    if (parts.count > 1) scale = natural::multiply(backend, scale, scale);
  }
  return parts;
}

std::string to_hex(const std::vector<u64>& limbs) {
  std::string text(limbs.size() * kHexDigitsPerLimb, '0');
  auto digit = text.rbegin();
  for (const u64 limb : limbs) {
    for (int bit = 0; bit < kLimbBits; bit += 4) *digit++ = "0123456789abcdef"[limb >> bit & 15];
  }
  text.erase(0, text.find_first_not_of('0'));
  return text;
}

}  // namespace

Integer Integer::from_string(std::string_view text, int base, std::string_view device) {
  require_base(base);
  text = text.substr(0, text.find_last_not_of(kWhiteSpace) + 1);
  std::size_t start = std::min(text.find_first_not_of(kWhiteSpace), text.size());
  const auto skip = [&](std::string_view prefix) {
    const bool present = text.substr(start).starts_with(prefix);
    if (present) start += prefix.size();
    return present;
  };
  const bool negative = !skip("+") && skip("-");
  if (base == 16) {
    if (!skip("0x")) skip("0X");
    return from_limbs(read_groups(text, start, base, kHexDigitsPerLimb), negative, device);
  }
  const std::vector<u64> groups = read_groups(text, start, base, kDecimalsPerLimb);
  const Turn turn(library::SharedDevice::named(device));
  return Value::make(turn, join_decimals(turn.backend(), groups), negative);
}

std::string Integer::to_string(int base) const {
  require_base(base);
  if (sign() == 0) return "0";
  const Value& value = Value::of(*this);
  std::string text =
      base == 16 ? to_hex(to_limbs()) : natural::to_decimal(Turn(value.device).backend(), value.limbs);
  if (value.negative) text.insert(text.begin(), '-');
  return text;
}

}  // namespace pidigits
