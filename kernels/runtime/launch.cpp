#include "kernels/runtime/launch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <sstream>
#include <stdexcept>

#include "kernels/runtime/cuda_kernels.hpp"
#include "platform/error.hpp"
#include "platform/opencl/queue.hpp"

namespace pidigits::gpu {
namespace {

struct EmbeddedFile {
  std::string_view name, text;
};

// Every *.cl and *.h file of the kernels. cmake/opencl.cmake writes this list.
constexpr EmbeddedFile kEmbeddedFiles[] = {
#include "kernel_sources.inc"
};

// Drivers look for included files on the disk, so each is put in its place here, once. A header that is not
// embedded is for C++ alone.
void append_file(std::string& source, std::string_view name, std::set<std::string_view>& included) {
  constexpr std::string_view kInclude = "#include \"";
  const auto* file = std::ranges::find(kEmbeddedFiles, name, &EmbeddedFile::name);
  if (file == std::end(kEmbeddedFiles) || !included.insert(file->name).second) return;
  std::istringstream lines{std::string(file->text)};
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(kInclude)) {
      append_file(source, line.substr(kInclude.size(), line.rfind('"') - kInclude.size()), included);
    } else if (!line.starts_with("#pragma once")) {
      source += line + '\n';
    }
  }
}

// Never destroyed, since static objects may still compute while the process exits.
[[maybe_unused]] const cuda::KernelTable& cuda_kernels() {
  static const cuda::KernelTable& kernels = *[] {
    auto* table = new cuda::KernelTable;
    if constexpr (kHasCuda) {
      using namespace cuda;
      for (const auto add : {add_baseline_kernels, add_bbp_kernels, add_fft_kernels, add_limb_kernels,
                             add_ntt_kernels, add_remainder_kernels, add_series_kernels})
        add(*table);
    }
    return table;
  }();
  return kernels;
}

}  // namespace

std::string opencl_source(std::string_view file) {
  std::string source;
  std::set<std::string_view> included;
  append_file(source, file, included);
  return source;
}

std::unique_ptr<Queue> open_queue([[maybe_unused]] Device device) {
  if constexpr (kHasCuda) {
    if (device.kind == DeviceKind::cuda) return cuda::make_queue(device.index, cuda_kernels());
  }
  if constexpr (kHasOpenCl) {
    if (device.kind == DeviceKind::opencl) return opencl::make_queue(device.index, opencl_source);
  }
  throw std::logic_error("this device is no open GPU");
}

std::future<void> start_loading_kernels([[maybe_unused]] Device device) {
  if constexpr (kHasCuda) {
    if (device.kind == DeviceKind::cuda) {
      return std::async([card = device.index] {
        for (const Kernel& kernel : {Kernel{"sum_leaves", "", {{{"kWide", 1}, {"kNarrow", 1}}}},
                                     {"combine", ""},
                                     {"fill_roots", ""}})
          cuda::load_kernel(card, cuda_kernels().at(kernel));
      });
    }
  }
  return std::async(std::launch::deferred, [] {});
}

void test_once([[maybe_unused]] Device device, [[maybe_unused]] std::string_view name,
               [[maybe_unused]] const std::function<void()>& test) {
  if constexpr (kHasOpenCl) {
    if (device.kind != DeviceKind::opencl) return;
    static const std::size_t sources = [] {
      std::string all;
      for (const EmbeddedFile& file : kEmbeddedFiles) all += file.text;
      return std::hash<std::string>()(all);
    }();
    opencl::test_once(device.index, fmt::format("{} of the kernels {}", name, sources), test);
  }
}

void refuse_faulty(Device device, std::string_view work) {
  throw DeviceError(
      fmt::format("{} cannot be used: in a first test, its {} differed from the CPU's. Update its "
                  "driver, and undo any overclocking",
                  device_id(device), work));
}

}  // namespace pidigits::gpu
