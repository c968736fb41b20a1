// What is kept on the disk from one run to the next for an OpenCL device: compiled programs, its speed, and
// the tests that it has passed. Anything that is missing, damaged or cannot be stored is simply made again.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "platform/opencl/library.hpp"

namespace pidigits::opencl {

class Cache {
 public:
  // Each model of device and version of its driver has a folder of its own.
  explicit Cache(cl_device_id device);

  // The key is all that the value depends on, such as a program's source.
  std::optional<std::string> load(std::string_view key) const;
  void store(std::string_view key, std::string_view value) const;

 private:
  std::filesystem::path path_of(std::string_view key) const;

  std::filesystem::path folder_;  // empty where the user has no folder for caches
};

}  // namespace pidigits::opencl
