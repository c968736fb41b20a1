#include "kernels/ntt/cpu/kernels.hpp"

#include <vector>

namespace pidigits::cpu_ntt {

std::span<const Kernels* const> usable_kernels() {
  // Never destroyed, since static objects may still multiply while the process exits.
  static const auto& usable = *[] {
    auto* found = new std::vector<const Kernels*>;
#if defined(__x86_64__)
    if (widest_vector_unit() >= VectorUnit::avx512) found->push_back(&avx512_kernels());
    if (widest_vector_unit() >= VectorUnit::avx2) found->push_back(&avx2_kernels());
#endif
#if defined(__x86_64__) || defined(__aarch64__)
    if (widest_vector_unit() >= VectorUnit::two_lanes) found->push_back(&two_lane_kernels());
#endif
    return found;
  }();
  return usable;
}

}  // namespace pidigits::cpu_ntt
