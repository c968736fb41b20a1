#pragma once

#include "kernels/limbs/limbs.hpp"

namespace pidigits {

enum class Phase { series, division, square_root, last_product, conversion, checks, checkpoint, output };

// Follows a computation from outside: for clocks, for progress, and for tests that damage a result.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void enter(Phase /*phase*/) {}
  // The current phase has produced this number.
  virtual void produced(const Limbs& /*result*/) {}
};

}  // namespace pidigits
