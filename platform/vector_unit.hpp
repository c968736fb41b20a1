// One program serves every x86-64, so it holds its vector code once for each unit, and chooses when it runs.
#pragma once

// The instructions of x86-64's units, as the compiler names them.
#define FMA_TARGET "fma"
#define AVX2_TARGET "avx2,fma,bmi2"
#define AVX512_TARGET "avx512f,avx512dq,fma,bmi2"

// Code between these two may use the named instructions. Headers that other files share are included before
// it, so that no function of theirs is compiled with instructions that the processor may lack.
#define PRAGMA(text) _Pragma(#text)
#ifdef __clang__
#define BEGIN_TARGET(names) PRAGMA(clang attribute push(__attribute__((target(names))), apply_to = function))
#define END_TARGET PRAGMA(clang attribute pop)
#else
#define BEGIN_TARGET(names) PRAGMA(GCC push_options) PRAGMA(GCC target names)
#define END_TARGET PRAGMA(GCC pop_options)
#endif

namespace pidigits {

// Vectors of doubles with a fused multiply-add. A processor that has one unit also has those before it.
enum class VectorUnit { none, two_lanes, avx2, avx512 };

inline VectorUnit widest_vector_unit() {
#if defined(__x86_64__)
  __builtin_cpu_init();  // for callers in static constructors
  if (!__builtin_cpu_supports("fma")) return VectorUnit::none;
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2")) return VectorUnit::two_lanes;
  if (!__builtin_cpu_supports("avx512f") || !__builtin_cpu_supports("avx512dq")) return VectorUnit::avx2;
  return VectorUnit::avx512;
#elif defined(__aarch64__)
  return VectorUnit::two_lanes;
#else
  return VectorUnit::none;
#endif
}

}  // namespace pidigits
