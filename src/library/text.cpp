// Integers from and to strings.
#include <charconv>

#include "bigint/integer/natural.hpp"
#include "bigint/radix/digits.hpp"
#include "bigint/radix/from_decimal.hpp"
#include "library/operands.hpp"

namespace pidigits {
namespace {

using library::DeviceLock;
using library::Number;

constexpr std::size_t kHexDigitsPerLimb = 16;
constexpr u64 kMaxGmpTextLimbs = 2000;  // GMP converts a shorter number sooner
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

std::string to_hex(const std::vector<u64>& limbs) {
  std::string text(limbs.size() * kHexDigitsPerLimb, '0');
  auto digit = text.rbegin();
  for (const u64 limb : limbs) {
    for (int bit = 0; bit < kLimbBits; bit += 4) *digit++ = "0123456789abcdef"[limb >> bit & 15];
  }
  text.erase(0, text.find_first_not_of('0'));
  return text;
}

std::string to_decimal(const Number& x) {
  if (!x.is_on_host() || x.max_limbs() > kMaxGmpTextLimbs) {
    const DeviceLock held(x.device, x.max_limbs());
    return to_decimal(held.calculator(), x.limbs(held));
  }
  std::string text(mpz_sizeinbase(x.view(), 10) + 2, '\0');
  require_room_for_gmp(library::kGmpRoom * x.max_limbs());
  mpz_get_str(text.data(), 10, x.view());
  return text.c_str() + (x.negative ? 1 : 0);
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
  library::SharedDevice& home = library::SharedDevice::named(device);
  if (groups.size() <= kMaxGmpTextLimbs) {
    const std::string digits = std::string(negative ? 1 : 0, '-').append(text.substr(start));
    return library::by_gmp(home, library::kGmpRoom * groups.size(), mpz_set_str, digits.c_str(), base);
  }
  const DeviceLock held(home, groups.size());
  Buffer limbs = held.calculator().allocate(groups.size());
  held.calculator().backend().upload(limbs, groups.data());
  from_decimal(held.calculator(), limbs);
  return Number::from_result(held, std::move(limbs), negative);
}

std::string Integer::to_string(int base) const {
  require_base(base);
  if (sign() == 0) return "0";
  const Number& value = Number::of(*this);
  std::string text = base == 16 ? to_hex(to_limbs()) : to_decimal(value);
  if (value.negative) text.insert(text.begin(), '-');
  return text;
}

}  // namespace pidigits
