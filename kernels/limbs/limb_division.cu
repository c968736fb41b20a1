// Long division by one limb d hands a remainder from each limb to the next. Remainders are linear,
//   (x B^n + y) mod d = ((x mod d) (B^n mod d) + y mod d) mod d,
// so a scan finds the one that enters each run of limbs. The runs are then divided side by side, at two
// division steps for each limb in all.
#include <cub/device/device_scan.cuh>

#include "kernels/limbs/cuda.hpp"
#include "platform/cuda/launch.cuh"

namespace pidigits::cuda {
namespace {

// Some adjacent limbs, and B to the power of their count, both modulo the divisor.
struct Stretch {
  u64 remainder, weight;
};

struct Join {
  LimbDivisor divisor;

  __device__ Stretch operator()(const Stretch& upper, const Stretch& lower) const {
    return {divisor.divide(u128{upper.remainder} * lower.weight + lower.remainder).remainder,
            divisor.divide(u128{upper.weight} * lower.weight).remainder};
  }
};

// Runs count from the top.
template <bool kWritesQuotient>
__device__ u64 divide_run(const LimbDivision& division, const LimbDivisor& divisor, u64 run, u64 remainder) {
  const u64 start = (division.runs() - 1 - run) * LimbDivision::kRunLimbs;
  for (u64 place = std::min(start + LimbDivision::kRunLimbs, division.x.size); place-- > start;) {
    const LimbDivisor::Step step = divisor.divide(u128{remainder} << kLimbBits | division.x.data[place]);
    if constexpr (kWritesQuotient) division.quotient.data[place] = step.quotient;
    remainder = step.remainder;
  }
  return remainder;
}

__global__ void run_remainders_kernel(LimbDivision division, LimbDivisor divisor, u64 weight, Stretch* runs) {
  if (const u64 run = thread_index(); run < division.runs())
    runs[run] = {divide_run<false>(division, divisor, run, 0), weight};
}

__global__ void run_quotients_kernel(LimbDivision division, LimbDivisor divisor, const Stretch* from_top) {
  const u64 run = thread_index();
  if (run >= division.runs()) return;
  const u64 remainder = divide_run<true>(division, divisor, run, run == 0 ? 0 : from_top[run - 1].remainder);
  if (run + 1 == division.runs()) *division.remainder.data = remainder;
}

}  // namespace

void divide_by_limb(const Stream& stream, const LimbDivision& division, u64* scratch) {
  const LimbDivisor divisor(division.divisor);
  const u64 count = division.runs();
  u64 weight = 1 % division.divisor;
  for (u64 i = 0; i < LimbDivision::kRunLimbs; ++i)
    weight = divisor.divide(u128{weight} << kLimbBits).remainder;
  auto* runs = reinterpret_cast<Stretch*>(scratch);
  launch(stream, "limb_division_remainders", run_remainders_kernel, threads(count), division, divisor, weight,
         runs);
  std::size_t bytes = (division.scratch() - 2 * count) * sizeof(u64);
  run_kernel(stream, "limb_division_scan", [&](cudaStream_t handle) {
    check(cub::DeviceScan::InclusiveScan(runs + count, bytes, runs, runs, Join{divisor}, count, handle),
          "scanning remainders");
  });
  launch(stream, "limb_division_quotients", run_quotients_kernel, threads(count), division, divisor, runs);
}

}  // namespace pidigits::cuda
