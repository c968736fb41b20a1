#include "report/provenance.hpp"

#include <fmt/format.h>
#include <gmp.h>
#include <sys/utsname.h>

#include <array>
#include <ctime>
#include <fstream>

#include "platform/host.hpp"
#include "platform/versions.hpp"

namespace pidigits {

std::string utc_now() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, 32> text{};
  if (gmtime_r(&now, &parts) == nullptr) return "";
  return {text.data(), std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%SZ", &parts)};
}

std::vector<std::string> command_line() {
  std::ifstream file("/proc/self/cmdline");
  std::vector<std::string> words;
  for (std::string word; std::getline(file, word, '\0');) words.push_back(word);
  return words;
}

Json build_json() {
  return Json::object({{"compiler", compiler_version()}, {"cuda", cuda_version()}, {"gmp", gmp_version}});
}

Json system_json() {
  utsname kernel{};
  const Json os =
      uname(&kernel) == 0 ? fmt::format("{} {} {}", kernel.sysname, kernel.release, kernel.machine) : Json();
  const DeviceInfo host = describe_host();
  return Json::object({{"os", os}, {"processor", host.name}, {"memory", host.memory}});
}

Json driver_json(const DeviceInfo& device) {
  return device.device.kind == DeviceKind::cuda ? nvidia_driver_version() : std::nullopt;
}

}  // namespace pidigits
