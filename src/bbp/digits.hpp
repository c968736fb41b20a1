// Hex digits of pi from any place, without the digits before them.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "kernels/bbp/series.hpp"
#include "platform/device.hpp"

namespace pidigits {

inline constexpr u64 kBbpFarthestPlace = 1'000'000'000'000'000;
inline constexpr u64 kBbpMostDigits = 1'000'000'000;

// Hears the share of the work that is done, on the calling thread. It may throw to cancel the work.
using BbpProgress = std::function<void(double done)>;

// Throws InputError unless `from` and `count` are at least 1 and within the limits above.
void require_bbp_range(u64 from, u64 count);

// The `count` proven hex digits from place `from` (place 1 is the 2 of 3.243f), on an open device.
// `threads` counts CPU threads (0: all). Up to 30 digits cost the same as one, and 170 little more.
std::string bbp_digits(Device device, int threads, u64 from, u64 count, const BbpProgress& progress = {});

// Gives each window's sum of all its terms. Meanwhile `reached` hears up to which term the work is done.
using BbpSummer =
    std::function<std::vector<bbp::Sum>(const bbp::Windows&, const std::function<void(u64 term)>& reached)>;

// The same digits, from sums that the caller makes in its own way.
std::string bbp_digits(const BbpSummer& summer, u64 from, u64 count, const BbpProgress& progress = {});

// Roughly how long that keeps one CPU core busy, for choosing a device.
double bbp_core_seconds(u64 from, u64 count);

}  // namespace pidigits
