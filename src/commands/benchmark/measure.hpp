// How every benchmark is timed, and what it finds.
#pragma once

#include <functional>
#include <string>

#include "platform/portable.hpp"

namespace pidigits::bench {

struct Timing {
  double seconds = 0;  // the median
  int runs = 0;
};

struct Row {
  u64 size = 0;
  std::string engine;
  int threads = 0;  // of the CPU
  Timing timing;
  bool agrees = false;  // with the other engine's result, or with an independent check
};

// `trial` does the work once and returns its seconds. One trial warms up; then follow at least three, and
// more of short work. Work of several seconds is timed once, as neither warm-up nor noise shows in it.
Timing measure(const std::function<double()>& trial);

// Roughly how long `measure` takes over work of so many seconds.
double seconds_to_measure(double seconds);

// The wall-clock seconds that `work` takes.
double seconds_of(const std::function<void()>& work);

}  // namespace pidigits::bench
