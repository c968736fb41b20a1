// Keeps the memory limit of a long-lived calculator at what its device has free. Asking the system costs more
// than a short operation does, so it asks only where the answer may matter.
#pragma once

#include <chrono>

#include "bigint/calculator.hpp"

namespace pidigits::library {

class MemoryGauge {
 public:
  // Between operations. The next one's longest operand has `size` limbs.
  void update(Calculator& calculator, u64 size);

 private:
  std::chrono::steady_clock::time_point stale_from_;
};

}  // namespace pidigits::library
