// Evaluation and interpolation: a thread takes a few places of every block through a matrix.
#include "kernels/remainders/cuda.hpp"
#include "platform/cuda/launch.cuh"

namespace pidigits::cuda {
namespace {

using remainders::Matrix;

// Each weight that a thread loads serves so many places, a warp apart.
constexpr int kPlaces = 4;
struct alignas(16) Inputs {
  u32 at[kPlaces];
};

// A thread's inputs wait in shared memory, since their number is not known to the compiler.
template <class Operation>
__global__ void matrix_kernel(Operation operation) {
  const ntt::Field f = ntt::field(operation.prime);
  const auto [bands, rows, columns] = operation.matrix;
  const u64 first_place = thread_index() / kWarp * (kWarp * kPlaces) + threadIdx.x % kWarp;
  Inputs* inputs = shared_memory<Inputs>() + threadIdx.x;
#pragma unroll 2
  for (int block = 0; block < columns; ++block) {
    Inputs x;
    UNROLL
    for (int i = 0; i < kPlaces; ++i)
      x.at[i] = operation.read(f, block * operation.in_pitch + first_place + i * kWarp);
    inputs[block * blockDim.x] = x;
  }

  const Matrix::Band* next_band = bands;
  for (int first_row = 0; first_row < rows; first_row += Matrix::kBandRows) {
    u64 sums[Matrix::kBandRows][kPlaces] = {};
    for (int block = 0; block < columns; ++block) {
      const Inputs x = inputs[block * blockDim.x];
      const Matrix::Band band = *next_band++;
      UNROLL
      for (int row = 0; row < Matrix::kBandRows; ++row) {
        UNROLL
        for (int i = 0; i < kPlaces; ++i)
          sums[row][i] = Matrix::add(f, sums[row][i], x.at[i], band.weights[row]);
      }
    }
    UNROLL
    for (int row = 0; row < Matrix::kBandRows; ++row) {
      if (first_row + row == rows) break;
      const u64 place = (first_row + row) * operation.out_pitch + first_place;
      UNROLL
      for (int i = 0; i < kPlaces; ++i) operation.write(f, place + i * kWarp, f.divide_by_r(sums[row][i]));
    }
  }
}

template <class Operation>
void launch_matrix(const Stream& stream, const char* name, const Operation& operation) {
  constexpr u32 kMaxInputs = kWarp * remainders::kMaxBlocks;  // of a block of threads: 48 KiB
  const auto columns = static_cast<u32>(operation.matrix.columns);
  const u32 threads = std::min(std::bit_floor(kMaxInputs / columns), 2 * kWarp);
  launch(stream, name, matrix_kernel<Operation>,
         {operation.length / kPlaces / threads, threads, threads * columns * sizeof(Inputs)}, operation);
}

}  // namespace

void evaluate(const Stream& stream, const remainders::Evaluation& evaluation) {
  launch_matrix(stream, "evaluate", evaluation);
}

void interpolate(const Stream& stream, const remainders::Interpolation& interpolation) {
  launch_matrix(stream, "interpolate", interpolation);
}

}  // namespace pidigits::cuda
