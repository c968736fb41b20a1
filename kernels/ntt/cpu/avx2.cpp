// The transform's kernels on four lanes.
#include "kernels/ntt/cpu/kernels.hpp"

#ifdef __x86_64__
#include <immintrin.h>

BEGIN_TARGET(AVX2_TARGET)
#include "kernels/ntt/cpu/vector_kernels.hpp"

namespace pidigits::cpu_ntt {
namespace {

struct Avx2 {
  static constexpr std::string_view kName = "AVX2";
  static constexpr int kLanes = 4;
  using Vector [[gnu::vector_size(32)]] = double;
  using Words [[gnu::vector_size(32)]] = u64;
  using HalfWords [[gnu::vector_size(16)]] = u32;
  using SignedHalfWords [[gnu::vector_size(16)]] = int;

  static Vector multiply_add(Vector x, Vector y, Vector z) { return _mm256_fmadd_pd(x, y, z); }
  static Vector subtract_product(Vector z, Vector x, Vector y) { return _mm256_fnmadd_pd(x, y, z); }

  // Within the squares of two by two, and then those squares.
  static void transpose(Vector* out, int out_pitch, const Vector* in, int in_pitch) {
    const Vector upper_evens = _mm256_unpacklo_pd(in[0], in[in_pitch]);
    const Vector upper_odds = _mm256_unpackhi_pd(in[0], in[in_pitch]);
    const Vector lower_evens = _mm256_unpacklo_pd(in[2 * in_pitch], in[3 * in_pitch]);
    const Vector lower_odds = _mm256_unpackhi_pd(in[2 * in_pitch], in[3 * in_pitch]);
    out[0] = _mm256_permute2f128_pd(upper_evens, lower_evens, 0x20);
    out[out_pitch] = _mm256_permute2f128_pd(upper_odds, lower_odds, 0x20);
    out[2 * out_pitch] = _mm256_permute2f128_pd(upper_evens, lower_evens, 0x31);
    out[3 * out_pitch] = _mm256_permute2f128_pd(upper_odds, lower_odds, 0x31);
  }
};

constinit const VectorKernels<Avx2> kKernels;

}  // namespace
}  // namespace pidigits::cpu_ntt
END_TARGET

const pidigits::cpu_ntt::Kernels& pidigits::cpu_ntt::avx2_kernels() { return kKernels; }
#endif
