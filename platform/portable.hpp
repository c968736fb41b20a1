// For arithmetic that both the kernels and the CPU run.
#pragma once

#include <cstdint>

#ifdef __CUDACC__
#define HOST_DEVICE __host__ __device__ __forceinline__
#else
#define HOST_DEVICE inline
#endif

#ifdef __CUDA_ARCH__
#define UNROLL _Pragma("unroll")
#define UNROLL_TWICE _Pragma("unroll 2")
#define NO_UNROLL _Pragma("unroll 1")
#else
#define UNROLL
#define UNROLL_TWICE
#define NO_UNROLL
#endif

namespace pidigits {

using u32 = std::uint32_t;
using u64 = std::uint64_t;
using i64 = std::int64_t;
using u128 = unsigned __int128;
using i128 = __int128;

HOST_DEVICE constexpr u64 ceil_div(u64 x, u64 y) { return (x + y - 1) / y; }
HOST_DEVICE constexpr u64 round_up(u64 x, u64 unit) { return ceil_div(x, unit) * unit; }

// The upper half of a product.
HOST_DEVICE u32 multiply_high(u32 x, u32 y) {
#ifdef __CUDA_ARCH__
  return __umulhi(x, y);
#else
  return static_cast<u32>(u64{x} * y >> 32);
#endif
}

HOST_DEVICE u64 multiply_high(u64 x, u64 y) {
#ifdef __CUDA_ARCH__
  return __umul64hi(x, y);
#else
  return static_cast<u64>(u128{x} * y >> 64);
#endif
}

}  // namespace pidigits
