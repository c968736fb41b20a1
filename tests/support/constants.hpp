// The digits of a constant, on the device under test.
#pragma once

#include "engine/run.hpp"
#include "formula/constant.hpp"
#include "support/test.hpp"

namespace pidigits::test {

// Zero, which no plain identity shows.
inline const std::string kHiddenZero = "(atan(1/2) + atan(1/3) - pi/4)";

struct ConstantRun {
  ConstantRun(const Constant& constant, Job job) {
    job.constant = &constant;
    job.device = device();
    report = run(job, [&](std::string_view piece) { text += piece; });
    text = report.integer_part + '.' + text;
  }
  ConstantRun(const std::string& expression, u64 digits)
      : ConstantRun(Constant::of_expression(expression), {.digits = digits}) {}

  std::string text;
  Report report;
};

}  // namespace pidigits::test
