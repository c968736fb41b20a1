// What a multiplier does with the spectra of a group of products, point by point.
#pragma once

namespace pidigits {

inline constexpr int kMaxSteps = 12;

// There are two registers, the held factor and the sum. A step reads one spectrum, and then in this order:
struct Step {
  int operand;      // the slot that it reads
  bool hold;        // makes that the held factor
  bool multiply;    // adds it, times the held factor, to the sum
  int result = -1;  // moves the sum to this slot, if there is one
};

}  // namespace pidigits
