#include "report/units.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

namespace pidigits {

std::string count_text(u64 count) { return fmt::format("{}", fmt::group_digits(count)); }

std::string size_text(u64 bytes) {
  constexpr std::array kUnits{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  auto value = static_cast<double>(bytes);
  std::size_t unit = 0;
  for (; value >= 999.5; ++unit) value /= 1024;
  return fmt::format("{:.3g} {}", value, kUnits.at(unit));
}

std::string duration_text(double seconds) {
  if (seconds < 0.9995e-3) return fmt::format("{:.3g} us", seconds * 1e6);
  if (seconds < 0.9995) return fmt::format("{:.3g} ms", seconds * 1000);
  if (seconds < 99.5) return fmt::format("{:.3g} s", seconds);
  const i64 whole = std::llround(seconds);
  if (whole < 3600) return fmt::format("{} min {} s", whole / 60, whole % 60);
  if (whole < i64{2} * 86400) return fmt::format("{} h {} min", whole / 3600, whole / 60 % 60);
  return fmt::format("{} d {} h", whole / 86400, whole / 3600 % 24);
}

}  // namespace pidigits
