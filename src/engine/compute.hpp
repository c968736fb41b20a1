// A job's work on a back end, from the formula to checked digits in the device's memory. A dry run takes the
// same path, and passes every check.
#pragma once

#include <optional>

#include "bigint/radix/digits.hpp"
#include "engine/binary_value.hpp"

namespace pidigits {

enum class Truncation {
  proven,
  on_boundary,  // the guard digits are all zeros, or all nines
  imprecise,    // the error reaches the guard digits
};

// The value in one base.
struct Converted {
  std::string integer_part;      // with its sign
  std::optional<Digits> digits;  // after the point
  DigitTally tally;
  Residue hash{0};  // with the integer part
  std::string last_digits;
  Truncation truncation = Truncation::imprecise;
  bool guard_is_nines = false;
};

struct Computed : Converted {
  std::optional<Converted> hex;  // of a job `with_hex`
  std::vector<PassedCheck> checks;
};

// Throws CheckError.
Computed compute(Calculator& calculator, const Job& job, Observer& observer);

}  // namespace pidigits
