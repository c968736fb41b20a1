#include "report/profile_report.hpp"

#include <fmt/format.h>

#include "report/units.hpp"

namespace pidigits {

std::string profile_text(const Profile& profile) {
  std::string text = fmt::format("{:<26}{:>12}{:>14}{:>8}", "kernel", "launches", "milliseconds", "share");
  const auto add_row = [&](std::string_view name, const std::string& launches, double seconds) {
    const double share = profile.seconds > 0 ? seconds / profile.seconds : 0;
    text += fmt::format("\n{:<26}{:>12}{:>14.1f}{:>7.1f}%", name, launches, 1e3 * seconds, 100 * share);
  };
  u64 launches = 0;
  for (const Profile::Kernel& kernel : profile.kernels) {
    add_row(kernel.name, count_text(kernel.launches), kernel.seconds);
    launches += kernel.launches;
  }
  add_row("no kernel running", "", profile.idle_seconds);
  add_row("first kernel to last", count_text(launches), profile.seconds);
  return text;
}

}  // namespace pidigits
