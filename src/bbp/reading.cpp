#include "bbp/reading.hpp"

#include <fmt/format.h>

namespace pidigits::bbp {
namespace {

constexpr int kGuardBits = 20;
constexpr int kComparedPlaces = 4;  // all within the guard bits

std::string hex(const Sum& sum, u64 offset, u64 places) {
  std::string text;
  for (const u64 limb : sum.limb) text += fmt::format("{:016x}", limb);
  return text.substr(offset, places);
}

}  // namespace

u64 readable_places(int limbs, u64 error) { return (64 * limbs - (top_bit(error) + 1) - kGuardBits) / 4; }

std::string read_digits(const Estimate& estimate, u64 places, const std::function<char()>& following_digit) {
  Sum error{};
  error.limb[estimate.limbs - 1] = estimate.error;
  const std::string low = hex(estimate.sum - error, 0, places);
  const std::string high = hex(estimate.sum + error, 0, places);
  // Where the two differ, the number is either just under the step between them or just over it.
  return low == high || following_digit() == 'f' ? low : high;
}

bool continues(const Estimate& earlier, u64 places, const Estimate& later) {
  const auto value = [](const Sum& sum, u64 offset) {
    return std::stoi(hex(sum, offset, kComparedPlaces), nullptr, 16);
  };
  return static_cast<std::uint16_t>(value(earlier.sum, places) - value(later.sum, 0) + 1) <= 2;
}

}  // namespace pidigits::bbp
