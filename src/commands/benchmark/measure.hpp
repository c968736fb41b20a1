// How every benchmark is timed, and what it finds.
#pragma once

#include <functional>
#include <string>

#include "bigint/multiply/choice.hpp"
#include "platform/portable.hpp"

namespace pidigits::bench {

struct Settings {
  int threads = 0;  // of the CPU; 0 is all
  int runs = 0;     // 0 leaves their number to `measure`
  MultiplierChoice multiplier = MultiplierChoice::automatic;
  bool with_gmp = true;
};

struct Timing {
  double seconds = 0;  // the median
  double minimum = 0;
  double maximum = 0;
  int runs = 0;
};

struct Row {
  u64 size = 0;
  std::string engine;
  std::string multiplier;  // empty for work without long products
  int threads = 0;         // of the CPU
  Timing timing;
  bool agrees = false;  // with the other engine's result, or with an independent check
};

// `trial` does the work once and returns its seconds. One trial warms up, and `runs` are timed. With 0 runs
// that is at least three, and more of short work. Neither warm-up nor noise shows in work of several seconds,
// so its first trial counts, and with 0 runs is the only one.
Timing measure(const std::function<double()>& trial, int runs = 0);

// Roughly how long `measure` takes over work of so many seconds.
double seconds_to_measure(double seconds, int runs);

// The wall-clock seconds that `work` takes.
double seconds_of(const std::function<void()>& work);

}  // namespace pidigits::bench
