#include "kernels/baselines/kernels.hpp"

namespace pidigits::baselines {

Seconds add(Device device, std::span<float> array, float addend) {
  if constexpr (kHasCuda) {
    if (device.kind == DeviceKind::cuda) return cuda_add(device.index, array, addend);
  }
  if constexpr (kHasOpenCl) {
    if (device.kind == DeviceKind::opencl) return opencl_add(device.index, array, addend);
  }
  return cpu_add(array, addend);
}

Reduced reduce(Device device, Reduction reduction, u64 size, u64 seed) {
  if constexpr (kHasCuda) {
    if (device.kind == DeviceKind::cuda) return cuda_reduce(device.index, reduction, size, seed);
  }
  if constexpr (kHasOpenCl) {
    if (device.kind == DeviceKind::opencl) return opencl_reduce(device.index, reduction, size, seed);
  }
  return cpu_reduce(reduction, size, seed);
}

Seconds relax(Device device, Plate plate, const Settled& settled) {
  if constexpr (kHasCuda) {
    if (device.kind == DeviceKind::cuda) return cuda_relax(device.index, plate, settled);
  }
  if constexpr (kHasOpenCl) {
    if (device.kind == DeviceKind::opencl) return opencl_relax(device.index, plate, settled);
  }
  return cpu_relax(plate, settled);
}

}  // namespace pidigits::baselines
