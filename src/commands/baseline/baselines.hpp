// The warm-up problems: each is solved on an open device, timed after a warm-up, and judged.
// A request that cannot be met throws InputError or ResourceError before any long work.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "kernels/baselines/kernels.hpp"

namespace pidigits::baselines {

struct Request {
  u64 size = 0;
  u64 seed = 0;                                                            // monte-carlo
  double tolerance = 1e-4;                                                 // heat, in degrees
  bool picture = false;                                                    // heat
  std::function<void(std::string_view phase, double done)> progress = {};  // heat
};

struct Result {
  double value = 0;
  double error = 0;  // the distance from the true value
  double bound = 0;  // the largest error that passes
  bool passed = false;
  Seconds seconds;
  std::optional<int> correct_digits = {};           // of pi, after the point
  std::optional<double> gigabytes_per_second = {};  // array: read plus written, in the kernel
  std::optional<u64> steps = {};                    // heat
  std::string picture = {};                         // heat: a PPM file
};

Result sine(const DeviceInfo& device, const Request& request);
Result arctan(const DeviceInfo& device, const Request& request);
Result wallis(const DeviceInfo& device, const Request& request);
Result monte_carlo(const DeviceInfo& device, const Request& request);

// The value is the number of elements that are right.
Result array(const DeviceInfo& device, const Request& request);
u64 largest_array(const DeviceInfo& device);

// The value is the temperature of the cell halfway between the centre and the cold edge, and the error is the
// largest in the middle half of the plate.
Result heat(const DeviceInfo& device, const Request& request);

}  // namespace pidigits::baselines
