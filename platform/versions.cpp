#include "platform/versions.hpp"

#include <fmt/format.h>

#include <array>
#include <fstream>

#include "platform/cuda/toolkit.hpp"
#include "platform/device.hpp"
#include "platform/nvml.hpp"

namespace pidigits {
namespace {

// "NVRM version: NVIDIA UNIX x86_64 Kernel Module  550.54.15  Tue Mar  5 22:23:56 UTC 2024"
std::optional<std::string> kernel_module_version() {
  std::ifstream file("/proc/driver/nvidia/version");
  for (std::string word; file >> word && word != "GCC";) {
    if (word.find('.') != std::string::npos && word.find_first_not_of("0123456789.") == std::string::npos)
      return word;
  }
  return std::nullopt;
}

// Slower, but it also works where the kernel module is out of sight, as under WSL2.
std::optional<std::string> version_from_nvml() {
  std::array<char, 80> text{};  // as NVML demands
  if (!Nvml(kNvmlLibrary).call("nvmlSystemGetDriverVersion", text.data(), static_cast<unsigned>(text.size())))
    return std::nullopt;
  return text.data();
}

}  // namespace

std::string compiler_version() {
#ifdef __clang__
  return fmt::format("Clang {}.{}.{}", __clang_major__, __clang_minor__, __clang_patchlevel__);
#else
  return fmt::format("GCC {}.{}.{}", __GNUC__, __GNUC_MINOR__, __GNUC_PATCHLEVEL__);
#endif
}

std::optional<std::string> cuda_version() {
  if constexpr (kHasCuda) return cuda::toolkit_version();
  return std::nullopt;
}

std::optional<std::string> nvidia_driver_version() {
  const std::optional<std::string> version = kernel_module_version();
  return version ? version : version_from_nvml();
}

}  // namespace pidigits
