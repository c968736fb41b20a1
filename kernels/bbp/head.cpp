#include "kernels/bbp/head.hpp"

#include <stdexcept>

#include "kernels/bbp/float_adder.hpp"
#include "platform/profile.hpp"

namespace pidigits::bbp {
namespace {

bool has_fast_doubles(Device device) {
  if constexpr (kHasCuda) {
    if (device.kind == DeviceKind::cuda) return cuda_has_fast_doubles(device.index);
  }
  return device.kind == DeviceKind::cpu && cpu_has_fast_doubles();
}

std::vector<Sum> slices_on(Device device, int threads, Arithmetic arithmetic, const Windows& windows,
                           Terms terms) {
  if (device.kind != DeviceKind::cpu) return gpu_slices(device, arithmetic, windows, terms);
  return run_cpu_kernel("cpu_bbp", [&] { return cpu_slices(threads, arithmetic, windows, terms); });
}

}  // namespace

u64 term_limit(Arithmetic arithmetic) {
  if (arithmetic == Arithmetic::doubles) return FloatAdder<kNarrowLimbs>::kTermLimit;
  return terms_under(static_cast<int>(arithmetic) - 1);
}

Arithmetic quickest_arithmetic(Device device, u64 k) {
  const Arithmetic quick = has_fast_doubles(device) ? Arithmetic::doubles : Arithmetic::words32;
  return k < term_limit(quick) ? quick : Arithmetic::words64;
}

std::vector<Sum> sum_head(Device device, int threads, Arithmetic arithmetic, const Windows& windows,
                          Terms terms) {
  if (windows.count == 0 || windows.count > kMaxWindows || terms.end > term_limit(arithmetic)) {
    throw std::invalid_argument("BBP's windows or terms are out of range");
  }
  if (arithmetic == Arithmetic::doubles && device.kind == DeviceKind::opencl)
    throw std::invalid_argument("BBP has no OpenCL kernel for doubles");
  const std::vector<Sum> slices = slices_on(device, threads, arithmetic, windows, terms);
  const u64 per_window = slices.size() / windows.count;
  std::vector<Sum> sums(windows.count);
  for (u64 i = 0; i < slices.size(); ++i) sums[i / per_window] += slices[i];
  return sums;
}

}  // namespace pidigits::bbp
