// Wall-clock time.
#pragma once

#include <chrono>
#include <utility>

namespace pidigits {

class Stopwatch {
 public:
  // The seconds since the last lap.
  double lap() {
    const auto start = std::exchange(last_, std::chrono::steady_clock::now());
    return std::chrono::duration<double>(last_ - start).count();
  }

 private:
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

}  // namespace pidigits
