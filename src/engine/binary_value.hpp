// A job's number in binary, with the evidence that it is right.
#pragma once

#include <optional>

#include "bigint/calculator.hpp"
#include "bigint/observer.hpp"
#include "engine/run.hpp"

namespace pidigits {

struct Evidence {
  PassedCheck check;  // as the report has it, if it holds
  bool holds;
  std::string otherwise;  // what a failure means
};

// Hex digits at the end of the binary value, give or take 1, for BBP.
struct FarDigits {
  u64 place;
  u64 limb;
};

struct BinaryValue {
  Buffer limbs;  // the absolute value, times B^fraction_limbs
  u64 fraction_limbs = 0;
  Residue residue{0};  // of the limbs when they were checked
  bool negative = false;

  // Whether the error is below 1 in the last guard digit.
  bool precise = true;
  // Where it is not 0, the truncation needs no guard digits. The number lies more than 2^-clearance below the
  // next boundary, and not below the one before, so adding half of that decides it.
  u64 clearance = 0;

  std::vector<Evidence> evidence;
  std::optional<FarDigits> far_digits;
};

BinaryValue binary_pi(Calculator& calculator, const Job& job, Observer& observer);
BinaryValue binary_constant(Calculator& calculator, const Job& job, Observer& observer);

}  // namespace pidigits
