// The head of Bellard's series on each kind of device: nearly all of BBP's work.
//
// The work is a table of windows by terms. A worker (a CPU thread, a block on a GPU) takes one slice of one
// window's terms. In a long range every worker has a window of its own; at one far place all share the terms.
#pragma once

#include <algorithm>
#include <vector>

#include "kernels/bbp/series.hpp"
#include "platform/device.hpp"

namespace pidigits::bbp {

// By the bits of a number.
enum class Arithmetic { doubles = 53, words32 = 32, words64 = 64 };

// The arithmetic is exact for the terms below this.
u64 term_limit(Arithmetic arithmetic);

// The quickest arithmetic on the open device that is exact for term k.
Arithmetic quickest_arithmetic(Device device, u64 k);

inline constexpr u64 kMaxWindows = 4096;  // in one call

// For each window, the sum of those of `terms` that lie in its head, each quotient within one unit of the
// last limb. `threads` counts CPU threads (0: all).
std::vector<Sum> sum_head(Device device, int threads, Arithmetic arithmetic, const Windows& windows,
                          Terms terms);

// What the devices implement. Each returns equally many slices of every window, window by window.

// Enough slices to make up `workers`, but none so thin that starting it costs more than its terms.
inline u64 slices_per_window(u64 workers, const Windows& windows, Terms terms, u64 min_terms) {
  return std::max<u64>(1, std::min(workers / windows.count, terms.size() / min_terms));
}

bool cpu_has_fast_doubles();
std::vector<Sum> cpu_slices(int threads, Arithmetic arithmetic, const Windows& windows, Terms terms);

// Only CUDA has a kernel for doubles: the cards that OpenCL adds are slow at them, or lack them.
bool cuda_has_fast_doubles(int card);
std::vector<Sum> gpu_slices(Device device, Arithmetic arithmetic, const Windows& windows, Terms terms);

}  // namespace pidigits::bbp
