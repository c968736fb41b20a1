// The dialect as C++, for the CPU and for CUDA. opencl.h has the same names.
#pragma once

#include <bit>

#include "platform/portable.hpp"

#define NAMESPACE(name) namespace name {
#define END_NAMESPACE }

// Under OpenCL a constant is an `int`, whatever its type here.
#define CONSTANT(Type, name, value) constexpr Type name = value

// OpenCL must know where a pointer leads: to the card's memory, or to that which a block's threads share.
#define GLOBAL
#define LOCAL

#define ALIGNED(bytes) alignas(bytes)

namespace pidigits {

using u8 = unsigned char;

template <class T>
HOST_DEVICE constexpr T min(T x, T y) {
  return y < x ? y : x;
}
template <class T>
HOST_DEVICE constexpr T max(T x, T y) {
  return x < y ? y : x;
}
template <class T>
HOST_DEVICE constexpr T clamp(T x, T low, T high) {
  return min(max(x, low), high);
}

// The place of the highest bit that is set, or -1.
template <class Word>
HOST_DEVICE int top_bit(Word x) {
#ifdef __CUDA_ARCH__
  return sizeof x == sizeof(u32) ? 31 - __clz(static_cast<int>(x)) : 63 - __clzll(static_cast<i64>(x));
#else
  return static_cast<int>(std::bit_width(x)) - 1;
#endif
}

// OpenCL has no 128-bit integer, so kernels use these in place of its operators. Sums wrap around.
HOST_DEVICE u128 from_halves(u64 high, u64 low) { return u128{high} << 64 | low; }
HOST_DEVICE u64 low_half(u128 x) { return static_cast<u64>(x); }
HOST_DEVICE u64 high_half(u128 x) { return static_cast<u64>(x >> 64); }
HOST_DEVICE bool is_below(u128 x, u128 y) { return x < y; }
HOST_DEVICE u128 wide_sum(u128 x, u128 y) { return x + y; }
HOST_DEVICE u128 wide_product(u64 x, u64 y) { return u128{x} * y; }
HOST_DEVICE u128 plus_limb(u128 x, u64 y) {
#ifdef __CUDA_ARCH__
  return x + y;
#else  // GCC would widen y in memory, which takes half as long again
  const u64 low = low_half(x) + y;
  return from_halves(high_half(x) + (low < y ? 1 : 0), low);
#endif
}

}  // namespace pidigits
