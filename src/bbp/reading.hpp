// From sums with an error bound to proven hex digits.
#pragma once

#include <functional>
#include <string>

#include "kernels/bbp/series.hpp"

namespace pidigits::bbp {

// A number modulo 1 that lies within `error` units of the last limb of `sum`.
struct Estimate {
  Sum sum;
  int limbs;
  u64 error;
};

// The most hex places that may be read from an estimate. They leave 20 bits above the error.
u64 readable_places(int limbs, u64 error);

// The first `places` hex digits of the number itself. Where a run of f or 0 follows them and the estimate
// cannot tell which, `following_digit` is asked for the number's next digit.
std::string read_digits(const Estimate& estimate, u64 places, const std::function<char()>& following_digit);

// Whether `later` can be the same number from `places` hex places further on. A faulty sum passes with a
// chance of 3 in 65536.
bool continues(const Estimate& earlier, u64 places, const Estimate& later);

}  // namespace pidigits::bbp
