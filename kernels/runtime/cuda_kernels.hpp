// Each folder of kernels has a cuda.cu, which compiles its *.cl files and enters them in the table.
#pragma once

#include "platform/cuda/queue.hpp"

namespace pidigits::cuda {

void add_baseline_kernels(KernelTable& table);
void add_bbp_kernels(KernelTable& table);
void add_fft_kernels(KernelTable& table);
void add_limb_kernels(KernelTable& table);
void add_ntt_kernels(KernelTable& table);
void add_remainder_kernels(KernelTable& table);
void add_series_kernels(KernelTable& table);

// Calls action.operator()<value>() for each value from kFirst to kLast.
template <int kFirst, int kLast, class Action>
void for_each_constant(const Action& action) {
  action.template operator()<kFirst>();
  if constexpr (kFirst < kLast) for_each_constant<kFirst + 1, kLast>(action);
}

}  // namespace pidigits::cuda
