// A gpu::Queue on an OpenCL device. This header needs no OpenCL.
#pragma once

#include <string>
#include <string_view>

#include "platform/gpu_queue.hpp"

namespace pidigits::opencl {

// source_of(file) gives a file of kernels with all that it includes.
std::unique_ptr<gpu::Queue> make_queue(int index, std::string (*source_of)(std::string_view file));

// Runs a test of the kernels, unless this device and driver have passed it before. `key` is all that the
// outcome depends on. The test throws where it fails.
void test_once(int index, const std::string& key, const std::function<void()>& test);

}  // namespace pidigits::opencl
