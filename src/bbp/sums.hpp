// Partial sums of Bellard's series, and how far the whole sum may lie from pi.
#pragma once

#include <functional>
#include <vector>

#include "kernels/bbp/series.hpp"
#include "platform/device.hpp"

namespace pidigits::bbp {

// How many terms reach the last of the windows.
u64 term_count(const Windows& windows);

// The sum of all those terms is within this many units of the last limb of 2^skipped pi mod 1, in every
// window: one for each quotient, and one for all the terms left out.
inline u64 error_bound(const Windows& windows) { return kQuotients * term_count(windows) + 1; }

// For each of up to kMaxWindows windows, the sum of `terms`. Sums over ranges that tile [0, term_count) may
// come from different devices; added up, they keep the error bound. `reached` hears, several times a second,
// up to which term the work is done.
std::vector<Sum> partial_sums(Device device, int threads, const Windows& windows, Terms terms,
                              const std::function<void(u64 term)>& reached = {});

}  // namespace pidigits::bbp
