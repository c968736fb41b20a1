// The transform's kernels on two lanes: ARM's NEON, and x86-64 with a fused multiply-add but no AVX2.
#include "kernels/ntt/cpu/kernels.hpp"

#if defined(__x86_64__) || defined(__aarch64__)
#ifdef __x86_64__
#include <immintrin.h>
BEGIN_TARGET(FMA_TARGET)
#else
#include <arm_neon.h>
#endif
#include "kernels/ntt/cpu/vector_kernels.hpp"

namespace pidigits::cpu_ntt {
namespace {

struct TwoLanes {
  static constexpr int kLanes = 2;
  using Vector [[gnu::vector_size(16)]] = double;
  using Words [[gnu::vector_size(16)]] = u64;
  using HalfWords [[gnu::vector_size(8)]] = u32;
  using SignedHalfWords [[gnu::vector_size(8)]] = int;

#ifdef __x86_64__
  static constexpr std::string_view kName = "FMA3";
  static Vector multiply_add(Vector x, Vector y, Vector z) { return _mm_fmadd_pd(x, y, z); }
  static Vector subtract_product(Vector z, Vector x, Vector y) { return _mm_fnmadd_pd(x, y, z); }
#else
  static constexpr std::string_view kName = "NEON";
  static Vector multiply_add(Vector x, Vector y, Vector z) { return vfmaq_f64(z, x, y); }
  static Vector subtract_product(Vector z, Vector x, Vector y) { return vfmsq_f64(z, x, y); }
#endif

  static void transpose(Vector* out, int out_pitch, const Vector* in, int in_pitch) {
    const Vector upper = in[0];
    const Vector lower = in[in_pitch];
    out[0] = Vector{upper[0], lower[0]};
    out[out_pitch] = Vector{upper[1], lower[1]};
  }
};

constinit const VectorKernels<TwoLanes> kKernels;

}  // namespace
}  // namespace pidigits::cpu_ntt
#ifdef __x86_64__
END_TARGET
#endif

const pidigits::cpu_ntt::Kernels& pidigits::cpu_ntt::two_lane_kernels() { return kKernels; }
#endif
