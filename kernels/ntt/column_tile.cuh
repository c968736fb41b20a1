// kStages stages of a block that is too long for shared memory. Seen as a matrix of 2^kStages rows, its
// columns are independent. A tile is 32 adjacent columns, one for each lane, so every access is a whole cache
// line and a warp shares its twiddles. A thread holds up to 16 rows; more take a second round after an
// exchange.
#pragma once

#include "kernels/ntt/butterflies.hpp"
#include "kernels/ntt/layout.hpp"
#include "kernels/ntt/roots.hpp"
#include "platform/cuda/launch.cuh"

namespace pidigits::ntt {

#if __CUDA_ARCH__ == 750
inline constexpr int kMaxResidentThreads = 1024;
#else
inline constexpr int kMaxResidentThreads = 1536;
#endif

template <int kStages>
struct ColumnTile {
  using Layout = ColumnLayout<kStages>;
  static constexpr int kPoints = Layout::kPoints;
  static constexpr int kWarps = Layout::kWarps;
  static constexpr int kTiles = std::max(4 / kWarps, 1);  // side by side in a block of threads
  static constexpr int kThreads = cuda::kWarp * kWarps * kTiles;
  static constexpr int kColumns = cuda::kWarp * kTiles;

  // For launch bounds: the blocks that fit a multiprocessor if each thread takes so many registers.
  static constexpr int blocks_at(int registers) {
    return std::max(std::min(65536 / registers, kMaxResidentThreads) / kThreads, 1);
  }

  using Exchange = u32[kWarps == 1 ? 1 : 1 << kStages][kColumns];

  // The twiddles of a transform's first stages, for shared memory.
  struct FirstRoots {
    static constexpr u32 kCount = 1 << (kStages - 1);
    alignas(16) Twiddle of_prime[kPrimes][kCount];

    __device__ void fill(const Roots (&tables)[kPrimes]) {
      for (u32 i = threadIdx.x; i < kPrimes * kCount; i += kThreads)
        of_prime[i / kCount][i % kCount] = tables[i / kCount].low[i % kCount];
      __syncthreads();
    }
  };

  u32 width;   // of the matrix
  u32 matrix;  // which one, counted through the batch
  u32 column;
  u32 warp = kWarps == 1 ? 0 : threadIdx.x / kColumns;

  __device__ explicit ColumnTile(u32 matrix_width)
      : width(matrix_width),
        matrix(blockIdx.x / (width / kColumns)),
        column(blockIdx.x % (width / kColumns) * kColumns + threadIdx.x % kColumns) {}

  static cuda::Grid grid(u64 points) { return {(points >> kStages) / kColumns, kThreads}; }

  // The places of the thread's points within the matrix.
  __device__ u32 spread(int i) const { return Layout::spread_row(warp, i) * width + column; }
  __device__ u32 packed(int i) const { return Layout::packed_row(warp, i) * width + column; }
  __device__ u64 start() const { return u64{matrix} * (width << kStages); }

  // From spread to packed points of block `node`. A barrier must precede the exchange's next use.
  template <bool kWhole>
  __device__ void forward(Field f, u32 (&x)[kPoints], const Twiddle* roots, u32 node,
                          Exchange& exchange) const {
    butterflies<Direction::forward, Layout::kRoundStages, kWhole>(f, x, roots, node);
    if constexpr (kWarps > 1) {
      UNROLL
      for (int i = 0; i < kPoints; ++i) exchange[Layout::spread_row(warp, i)][threadIdx.x % kColumns] = x[i];
      __syncthreads();
      UNROLL
      for (int i = 0; i < kPoints; ++i) x[i] = exchange[Layout::packed_row(warp, i)][threadIdx.x % kColumns];
      butterflies<Direction::forward, Layout::kRoundStages>(f, x, roots, Layout::second_node(node, warp),
                                                            Layout::kDoneStages);
    }
  }

  template <bool kWhole>
  __device__ void inverse(Field f, u32 (&x)[kPoints], const Twiddle* roots, u32 node,
                          Exchange& exchange) const {
    if constexpr (kWarps > 1) {
      butterflies<Direction::inverse, Layout::kRoundStages>(f, x, roots, Layout::second_node(node, warp),
                                                            Layout::kDoneStages);
      UNROLL
      for (int i = 0; i < kPoints; ++i) exchange[Layout::packed_row(warp, i)][threadIdx.x % kColumns] = x[i];
      __syncthreads();
      UNROLL
      for (int i = 0; i < kPoints; ++i) x[i] = exchange[Layout::spread_row(warp, i)][threadIdx.x % kColumns];
    }
    butterflies<Direction::inverse, Layout::kRoundStages, kWhole>(f, x, roots, node);
  }

  __device__ static void release(Exchange& /*exchange*/) {
    if constexpr (kWarps > 1) __syncthreads();
  }
};

}  // namespace pidigits::ntt
