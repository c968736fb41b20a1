#include "kernels/limbs/arithmetic.cl"
#include "kernels/limbs/carries.cl"
#include "kernels/limbs/digit_leaves.cl"
#include "kernels/limbs/limb_division.cl"
#include "kernels/limbs/reductions.cl"
#include "kernels/limbs/schoolbook.cl"
#include "kernels/runtime/cuda_kernels.hpp"

void pidigits::cuda::add_limb_kernels(KernelTable& table) {
  table.add("combine", combine);
  table.add("combine_bits", combine_bits);
  table.add("add_overflows", add_overflows);
  table.add("add_carries", add_carries);
  table.add("write_digits", write_digits<10>, 10);
  table.add("write_digits", write_digits<16>, 16);
  table.add("run_remainders", run_remainders);
  table.add("run_quotients", run_quotients);
  table.add("bit_length", bit_length);
  table.add("residue", residue);
  table.add("tally", tally);
  table.add("schoolbook", schoolbook::schoolbook);
}
