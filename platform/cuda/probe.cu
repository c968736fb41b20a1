#include "platform/cuda/runtime.hpp"

namespace pidigits::cuda {
namespace {

__global__ void probe() {}

}  // namespace

cudaError_t load_probe_kernel() {
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, probe);
}

}  // namespace pidigits::cuda
