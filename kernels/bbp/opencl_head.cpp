// The head of Bellard's series on an OpenCL device.
#include <fmt/format.h>

#include "kernels/bbp/head.hpp"
#include "platform/opencl/runtime.hpp"

namespace pidigits::bbp {
namespace {

constexpr u64 kGroupsPerUnit = 12;

constexpr const char* kKernel =
#include "kernels/bbp/head.cl.inc"
    ;

std::string source(Arithmetic arithmetic, int limbs) {
  const bool short_words = arithmetic == Arithmetic::words32;
  std::string text = fmt::format(
      "typedef {} word;\n"
      "enum {{ BITS = {}, LIMBS = {}, SUM_LIMBS = {}, QUOTIENTS = {} }};\n"
      "constant struct {{ int negative, shift, slope, offset; }} quotients[] = {{",
      short_words ? "uint" : "ulong", short_words ? 32 : 64, limbs, kWideLimbs, kQuotients);
  for (int j = 0; j < kQuotients; ++j) {
    const Quotient q = quotient(j);
    text += fmt::format("{{{}, {}, {}, {}}},", q.negative, q.shift, q.slope, q.offset);
  }
  return text + "};\n" + kKernel;
}

}  // namespace

std::vector<Sum> opencl_slices(int index, Arithmetic arithmetic, const Windows& windows, Terms terms) {
  opencl::Queue& queue = opencl::Queue::of(index);
  const opencl::Kernel kernel = queue.kernel(source(arithmetic, windows.limbs), "sum_slices");
  const u64 units = opencl::device_property<cl_uint>(queue.device(), CL_DEVICE_MAX_COMPUTE_UNITS);
  const u64 slices = slices_per_window(kGroupsPerUnit * units, windows, terms, kernel.largest_group);
  std::vector<Sum> sums(windows.count * slices);
  const opencl::Buffer on_device = queue.allocate(sums.size() * sizeof(Sum));
  queue.launch(kernel, {sums.size(), kernel.largest_group}, windows.first_skipped, windows.stride,
               terms.begin, terms.end, slices,
               opencl::Local{kernel.largest_group * windows.limbs * sizeof(u64)}, on_device);
  queue.download(sums.data(), on_device, sums.size() * sizeof(Sum));
  return sums;
}

}  // namespace pidigits::bbp
