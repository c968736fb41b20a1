#include "platform/sensors.hpp"

#include <fmt/format.h>

#include <string>

namespace pidigits {
namespace {

// From nvml.h, which not every installation of the toolkit has.
constexpr int kNvmlTemperatureOfGpu = 0;
constexpr int kNvmlClockOfMultiprocessors = 1;

// As nvidia-smi -L prints it: "GPU", then groups of 8, 4, 4, 4 and 12 hex digits.
std::string nvml_name(const CardUuid& uuid) {
  std::string name = "GPU";
  for (std::size_t i = 0; i < uuid.size(); ++i) {
    if (i == 0 || i == 4 || i == 6 || i == 8 || i == 10) name += '-';
    name += fmt::format("{:02x}", static_cast<unsigned char>(uuid[i]));
  }
  return name;
}

}  // namespace

Sensors Sensors::of(Device device) {
  if (const std::optional<CardUuid> card = card_uuid(device)) return Sensors(*card);
  return {};
}

Sensors::Sensors(const CardUuid& card, const char* library) : nvml_(library) {
  if (!nvml_.call("nvmlDeviceGetHandleByUUID", nvml_name(card).c_str(), &card_)) card_ = nullptr;
}

template <class... Selectors>
std::optional<double> Sensors::query(const char* function, Selectors... selectors) const {
  unsigned value = 0;
  if (card_ == nullptr || !nvml_.call(function, card_, selectors..., &value)) return std::nullopt;
  return value;
}

SensorReadings Sensors::read() const {
  const std::optional<double> milliwatts = query("nvmlDeviceGetPowerUsage");
  return {.celsius = query("nvmlDeviceGetTemperature", kNvmlTemperatureOfGpu),
          .watts = milliwatts ? std::optional(*milliwatts / 1000) : std::nullopt,
          .megahertz = query("nvmlDeviceGetClockInfo", kNvmlClockOfMultiprocessors)};
}

}  // namespace pidigits
