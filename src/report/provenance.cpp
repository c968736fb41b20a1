#include "report/provenance.hpp"

#include <fmt/chrono.h>
#include <gmp.h>

#include <ctime>

#include "platform/host.hpp"
#include "platform/process.hpp"
#include "platform/versions.hpp"

namespace pidigits {

std::string utc_now() { return fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time(nullptr))); }

Json build_json() {
  return Json::object(
      {{"compiler", compiler_version()}, {"cuda", value_or_null(cuda_version())}, {"gmp", gmp_version}});
}

Json system_json() {
  const DeviceInfo host = describe_host();
  return Json::object(
      {{"os", value_or_null(operating_system())}, {"processor", host.name}, {"memory", host.memory}});
}

Json driver_json(const DeviceInfo& device) {
  return device.device.kind == DeviceKind::cuda ? value_or_null(nvidia_driver_version()) : Json();
}

}  // namespace pidigits
