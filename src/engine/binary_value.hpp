// A job's number in binary, checked.
#pragma once

#include "bigint/integer/checker.hpp"
#include "bigint/observer.hpp"
#include "engine/run.hpp"

namespace pidigits {

struct BinaryValue {
  SealedBuffer limbs;  // the absolute value, times B^fraction_limbs
  u64 fraction_limbs = 0;
  bool negative = false;

  // Whether the error is below 1 in the last guard digit.
  bool precise = true;
  // Where it is not 0, the truncation needs no guard digits. The number lies more than 2^-clearance below the
  // next boundary, and not below the one before, so adding half of that decides it.
  u64 clearance = 0;

  std::vector<PassedCheck> checks;
};

// Throws CheckError.
BinaryValue binary_value(Calculator& calculator, const Job& job, Observer& observer);

// Whether the job's check is a whole second computation, in place of residues: where it asks for that, where
// its formula is unproved, and where it resumes from numbers that were saved without their residues.
bool computes_twice(const Job& job);

}  // namespace pidigits
