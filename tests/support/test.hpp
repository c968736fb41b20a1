// Catch2, version 2 or 3, and the device under test. `Approx` and `ContainsSubstring` work with both.
#pragma once

// An unexpected exception then ends its test case, not just its assertion, and the tests compile faster.
#define CATCH_CONFIG_FAST_COMPILE

#if __has_include(<catch2/catch_all.hpp>)
#include <catch2/catch_all.hpp>
using Catch::Approx;
using Catch::Matchers::ContainsSubstring;
#else
#include <catch2/catch.hpp>
// NOLINTNEXTLINE(readability-identifier-naming): as version 3 names it
inline auto ContainsSubstring(const std::string& part) { return Catch::Matchers::Contains(part); }
#endif

#include "platform/device.hpp"

namespace pidigits::test {

// The open device that --device named.
Device device();

// Whether it is a real card, which can take large sizes: neither the CPU nor a processor behind OpenCL.
bool is_card();

// How many random trials to make: the usual number times PIDIGITS_TEST_MULTIPLIER, rounded up.
int trials(int usual);

}  // namespace pidigits::test
