// Catch2, version 2 or 3, and the device under test. `Approx` and `ContainsSubstring` work with both.
#pragma once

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

}  // namespace pidigits::test
