// Judges a file of digits.
#pragma once

#include <optional>
#include <vector>

#include "commands/verify/finding.hpp"
#include "digits/digit_file.hpp"
#include "engine/run.hpp"

namespace pidigits {

enum class VerifyMethod { recompute, bbp };

struct VerifyJob {
  VerifyMethod method = VerifyMethod::recompute;
  // The places to judge, which for BBP are hex places. 0 is the file's first place, or all up to its last.
  u64 from = 0;
  u64 count = 0;
  DeviceChoice device = std::nullopt;
  int threads = 0;
  const Constant* constant = nullptr;  // none for pi
};

struct Verification {
  Finding finding;
  PlaceRange range;                     // what the verdict is about
  int range_base = 10;                  // the kind of place that `range` counts
  std::optional<u64> first_wrong;       // a place in the file's base, where that is known
  std::vector<PlaceRange> spot_checks;  // the hex places computed, unless they vouch for the whole range
  std::optional<DeviceInfo> device;     // none where the integer part settled it
};

// Throws InputError where the range is not within the file, BoundaryError where its last place cannot be
// proven, and whatever else `run` throws.
Verification verify(const DigitFile& file, const VerifyJob& job, const ProgressListener& progress = {});

}  // namespace pidigits
