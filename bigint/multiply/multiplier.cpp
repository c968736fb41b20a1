#include "bigint/multiply/multiplier.hpp"

#include <cmath>

#include "bigint/multiply/cpu_ntt_multiplier.hpp"
#include "bigint/multiply/gpu_multipliers.hpp"

namespace pidigits {

std::shared_ptr<const Multiplier> choose_multiplier(const DeviceInfo& device, MultiplierChoice choice,
                                                    int threads) {
  if (device.device.kind != DeviceKind::cpu) {
    const bool takes_cufft = choice == MultiplierChoice::cufft && device.device.kind == DeviceKind::cuda;
    return takes_cufft ? make_cufft_multiplier(device) : make_gpu_ntt_multiplier(device);
  }
  const auto kernels = cpu_ntt::usable_kernels();
  if (choice == MultiplierChoice::gmp || kernels.empty()) return std::make_shared<GmpMultiplier>(threads);
  return std::make_shared<CpuNttMultiplier>(*kernels.front(), threads);
}

double work_of(Products products) {
  double work = 0;
  for (const Product& product : products) {
    const auto size = static_cast<double>(product.terms[0].size() + product.terms[1].size());
    work += static_cast<double>(product.out.count) * size * std::log2(size);
  }
  return work;
}

}  // namespace pidigits
