// Whether a calculator's arithmetic checks itself, and what has come of that. bigint/integer/checker.hpp does
// the checking.
#pragma once

#include <functional>
#include <vector>

namespace pidigits {

// A kind of check, in the words of the report.
struct Check {
  const char* name;
  const char* compared;
  const char* otherwise;  // what a failure means
};

struct CheckLog {
  bool enabled = false;
  std::vector<const Check*> passed;  // each kind once; a failure throws
  // For a clock: hears 1 where a check begins, and -1 where it ends. They may be nested.
  std::function<void(int)> on_check;
};

}  // namespace pidigits
