// Judges a file by hex digits that are computed on their own, without the digits before them.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "commands/verify/finding.hpp"
#include "digits/digit_file.hpp"
#include "platform/device.hpp"

namespace pidigits {

class BbpCheck {
 public:
  // `range` counts hex places, whatever the file's base. Without one, the check takes the file's two ends.
  // Throws InputError where BBP cannot judge the file.
  BbpCheck(const DigitFile& file, std::optional<PlaceRange> range);

  // The hex places that a file's digits settle.
  static PlaceRange reach(const DigitFile& file);

  // The hex places that will be computed.
  const std::vector<PlaceRange>& windows() const { return windows_; }

  // Whether wrong digits among those to be judged could pass.
  bool is_spot_check() const { return windows_.size() > 1; }

  double core_seconds() const;

  // `progress` hears the share of the work that is done.
  Finding run(const DeviceInfo& device, int threads, const std::function<void(double)>& progress) const;

 private:
  double conversion_seconds(PlaceRange window) const;

  const DigitFile& file_;
  std::vector<PlaceRange> windows_;
};

}  // namespace pidigits
