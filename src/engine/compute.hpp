// A job's work on a back end, from the formula to digits in the device's memory. It gathers the evidence for
// the checks and leaves the verdict to its caller, so that a rehearsal can take the same path.
#pragma once

#include <optional>

#include "bigint/observer.hpp"
#include "bigint/radix/digits.hpp"
#include "engine/run.hpp"

namespace pidigits {

struct Computed {
  std::optional<Digits> digits;  // after the point
  DigitTally tally;
  Residue hash{0};  // with the integer part
  std::string last_digits;
  // False where the guard digits leave the truncation in doubt.
  bool decided = false;

  u64 integer_part = 0;
  u64 far_place = 0;  // a hex place at the end of the binary value,
  u64 far_limb = 0;   // and its 16 digits from there, give or take 1
  bool last_product_holds = false;
  bool conversion_holds = false;
};

Computed compute(Calculator& calculator, const Job& job, Observer& observer);

}  // namespace pidigits
