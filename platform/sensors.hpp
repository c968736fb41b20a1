// A card's temperature, power and clock. They come from NVML. A reading is no reason to stop any work, so
// whatever cannot be read is left empty.
#pragma once

#include <optional>

#include "platform/device.hpp"
#include "platform/nvml.hpp"

namespace pidigits {

struct SensorReadings {
  std::optional<double> celsius;
  std::optional<double> watts;
  std::optional<double> megahertz;  // of the multiprocessors
};

class Sensors {
 public:
  // Those of an open device. Only an NVIDIA card has any.
  static Sensors of(Device device);

  Sensors() = default;
  // NVML numbers the cards differently from CUDA, and ignores CUDA_VISIBLE_DEVICES, so it takes the UUID.
  explicit Sensors(const CardUuid& card, const char* library = kNvmlLibrary);

  SensorReadings read() const;

 private:
  // Calls one of NVML's functions that store a reading in their last argument.
  template <class... Selectors>
  std::optional<double> query(const char* function, Selectors... selectors) const;

  Nvml nvml_;
  void* card_ = nullptr;
};

}  // namespace pidigits
