// A block of threads works out the shares of a run of columns, and then the limbs that they fall in.
#include "kernels/limbs/cuda.hpp"
#include "kernels/limbs/segment.cuh"
#include "kernels/remainders/cuda.hpp"

namespace pidigits::cuda {
namespace {

using remainders::ColumnSum;

__global__ void column_sum_kernel(const __grid_constant__ ColumnSum sum, Window window) {
  __shared__ ColumnSum::Shares shares;
  const u64 start = u64{blockIdx.x} * ColumnSum::kRunLimbs;
  sum.store_share(start, std::min(start + ColumnSum::kRunLimbs, sum.out.size), threadIdx.x, shares);
  __syncthreads();
  const SegmentWriter<u64> writer(window, 0);
  const u64 place = start + threadIdx.x;
  if (threadIdx.x >= ColumnSum::kRunLimbs || !writer.wants_group_of(place)) return;
  writer.store(place, writer.wants(place) ? Column::of(sum.limb_sum(start, threadIdx.x, shares)) : Column{});
}

}  // namespace

void add_columns(const Stream& stream, const ColumnSum& sum, u64* scratch) {
  const Window window{sum.out, 0, reinterpret_cast<u128*>(scratch)};
  launch(stream, "column_sum", column_sum_kernel,
         {ceil_div(sum.out.size, ColumnSum::kRunLimbs), ColumnSum::kRunColumns}, sum, window);
  settle_carries(stream, window);
}

}  // namespace pidigits::cuda
