// Evaluation and interpolation: a thread takes one place of every block through a matrix.
#include "kernels/remainders/cuda.hpp"
#include "platform/cuda/launch.cuh"

namespace pidigits::cuda {
namespace {

// A thread's inputs wait in shared memory, since their number is not known to the compiler.
template <class Operation>
__global__ void matrix_kernel(Operation operation) {
  const ntt::Field f = ntt::field(operation.prime);
  const u64 place = thread_index();
  u32* inputs = shared_memory<u32>() + threadIdx.x;
  // Reads are made in groups, so that they overlap. The last group may repeat its last one.
  constexpr int kGroup = 4;
  for (int first = 0; first < operation.matrix.columns; first += kGroup) {
    const auto block_of = [&](int i) { return std::min(first + i, operation.matrix.columns - 1); };
    u32 group[kGroup];
    UNROLL
    for (int i = 0; i < kGroup; ++i) group[i] = operation.read(f, block_of(i) * operation.length + place);
    UNROLL
    for (int i = 0; i < kGroup; ++i) inputs[block_of(i) * blockDim.x] = group[i];
  }
  operation.matrix.apply(
      f, [&](int block) { return inputs[block * blockDim.x]; },
      [&](int block, u32 value) { operation.write(f, block * operation.length + place, value); });
}

template <class Operation>
void launch_matrix(const Stream& stream, const Operation& operation) {
  constexpr u32 kMostInputs = kWarp * remainders::kMostBlocks;  // of a block of threads: 32 KiB
  const auto columns = static_cast<u32>(operation.matrix.columns);
  const u32 threads = std::min(std::bit_floor(kMostInputs / columns), kBlock);
  launch(stream, matrix_kernel<Operation>,
         {operation.length / threads, threads, threads * columns * sizeof(u32)}, operation);
}

}  // namespace

void evaluate(const Stream& stream, const remainders::Evaluation& evaluation) {
  launch_matrix(stream, evaluation);
}

void interpolate(const Stream& stream, const remainders::Interpolation& interpolation) {
  launch_matrix(stream, interpolation);
}

}  // namespace pidigits::cuda
