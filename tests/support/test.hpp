// Catch2, version 2 or 3, and the device under test.
#pragma once

#if __has_include(<catch2/catch_all.hpp>)
#include <catch2/catch_all.hpp>
#else
#include <catch2/catch.hpp>
#endif

#include "platform/device.hpp"

namespace pidigits::test {

// The open device that --device named.
Device device();

}  // namespace pidigits::test
