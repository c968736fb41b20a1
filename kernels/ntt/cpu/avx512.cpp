// The transform's kernels on eight lanes.
#include "kernels/ntt/cpu/kernels.hpp"

#ifdef __x86_64__
#include <immintrin.h>

BEGIN_TARGET(AVX512_TARGET)
#include "kernels/ntt/cpu/vector_kernels.hpp"

namespace pidigits::cpu_ntt {
namespace {

struct Avx512 {
  static constexpr std::string_view kName = "AVX-512";
  static constexpr int kLanes = 8;
  using Vector [[gnu::vector_size(64)]] = double;
  using Words [[gnu::vector_size(64)]] = u64;
  using HalfWords [[gnu::vector_size(32)]] = u32;
  using SignedHalfWords [[gnu::vector_size(32)]] = int;

  static Vector multiply_add(Vector x, Vector y, Vector z) { return _mm512_fmadd_pd(x, y, z); }
  static Vector subtract_product(Vector z, Vector x, Vector y) { return _mm512_fnmadd_pd(x, y, z); }

  // Three perfect shuffles.
  static void transpose(Vector* out, int out_pitch, const Vector* in, int in_pitch) {
    const __m512i low_halves = _mm512_setr_epi64(0, 8, 1, 9, 2, 10, 3, 11);
    const __m512i high_halves = _mm512_setr_epi64(4, 12, 5, 13, 6, 14, 7, 15);
    Vector x[4][kLanes];
#pragma GCC unroll 8
    for (int i = 0; i < kLanes; ++i) x[0][i] = in[i * in_pitch];
#pragma GCC unroll 24
    for (int step = 0; step < 3 * kLanes; ++step) {
      const int round = step / kLanes;
      const int i = step % kLanes;
      x[round + 1][i] =
          _mm512_permutex2var_pd(x[round][i / 2], i % 2 == 0 ? low_halves : high_halves, x[round][4 + i / 2]);
    }
#pragma GCC unroll 8
    for (int i = 0; i < kLanes; ++i) out[i * out_pitch] = x[3][i];
  }
};

constinit const VectorKernels<Avx512> kKernels;

}  // namespace
}  // namespace pidigits::cpu_ntt
END_TARGET

const pidigits::cpu_ntt::Kernels& pidigits::cpu_ntt::avx512_kernels() { return kKernels; }
#endif
