#include "kernels/ntt/shape.hpp"
#include "kernels/remainders/column_sum.cl"
#include "kernels/remainders/matrix.cl"
#include "kernels/remainders/twisted_columns.cl"
#include "kernels/runtime/cuda_kernels.hpp"

void pidigits::cuda::add_remainder_kernels(KernelTable& table) {
  using namespace ntt;
  table.add("evaluate", evaluate);
  table.add("interpolate", interpolate);
  table.add("column_sum", column_sum);
  for_each_constant<kMinOuterStages, kMaxPassStages>([&]<int kStages>() {
    table.add("twisted_columns", twisted_columns<kStages, kForward>, kStages, kForward);
    table.add("twisted_columns", twisted_columns<kStages, kInverse>, kStages, kInverse);
  });
}
