// The host's side of a kernel: a queue to launch it on, and its arguments in the order of its parameters.
#pragma once

#include <future>
#include <string>
#include <string_view>
#include <type_traits>

#include "kernels/limbs/column.h"
#include "platform/device.hpp"
#include "platform/gpu_queue.hpp"

namespace pidigits::gpu {

// Of an open GPU, with all kernels of this project.
std::unique_ptr<Queue> open_queue(Device device);

// CUDA loads a folder's kernels with the first of them, in a millisecond or two. For those that nearly every
// job needs, this starts that on a thread of its own, so that the job can be planned and begun meanwhile.
// A kernel that fails to load fails again at its launch.
std::future<void> start_loading_kernels(Device device);

// A file of kernels for OpenCL's compiler, with all that it includes.
std::string opencl_source(std::string_view file);

// Before an OpenCL device's first use: runs a test that throws where the device gives a wrong result. A pass
// is remembered under the test's name, until the kernels or the driver change.
void test_once(Device device, std::string_view name, const std::function<void()>& test);

// For such a test: throws a DeviceError.
[[noreturn]] void refuse_faulty(Device device, std::string_view work);

// At least so many threads.
inline Grid threads(u64 count, double thread_picoseconds) {
  return {ceil_div(count, kBlock), kBlock, thread_picoseconds};
}

// For the parameters POINTER_LIST, TABLE and SHARED_ARRAY.
using AddressList = std::array<const void*, kListedAddresses>;
template <class T>
Argument table(const T& value) {
  return {Argument::Kind::table, &value, sizeof value};
}
inline Argument shared_array(std::size_t bytes) { return {Argument::Kind::shared_memory, nullptr, bytes}; }

// A view of limbs, or a window, is several arguments. A struct spells out any padding at its end, and has
// no array of arrays: Mesa 22 gets the size of either wrong.
template <class T>
void append(std::vector<Argument>& arguments, const T& value) {
  if constexpr (std::is_same_v<T, Argument>) {
    arguments.push_back(value);
  } else if constexpr (std::is_pointer_v<T>) {
    arguments.push_back({Argument::Kind::address, value, 0});
  } else if constexpr (std::is_same_v<T, AddressList>) {
    arguments.push_back({Argument::Kind::address_list, value.data(), sizeof value});
  } else if constexpr (std::is_same_v<T, Limbs>) {
    static_assert(offsetof(Limbs, size) + sizeof(Batch) == sizeof(Limbs));
    append(arguments, value.data);
    arguments.push_back({Argument::Kind::value, &value.size, sizeof(Batch)});
  } else if constexpr (std::is_same_v<T, Window>) {
    append(arguments, value.out);
    append(arguments, value.overflows);
    append(arguments, value.span);
  } else {
    static_assert(std::is_trivially_copyable_v<T> && !std::is_same_v<T, bool>, "OpenCL cannot take this");
    arguments.push_back({Argument::Kind::value, &value, sizeof value});
  }
}

template <class... Values>
void launch(Queue& queue, const Kernel& kernel, const Grid& grid, const Values&... values) {
  std::vector<Argument> arguments;
  arguments.reserve(4 * sizeof...(values));
  (append(arguments, values), ...);
  queue.launch(kernel, grid, arguments);
}

}  // namespace pidigits::gpu
