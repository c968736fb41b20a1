// The head of Bellard's series on the CPU's cores and vector units.
#include "kernels/bbp/float_adder.hpp"
#include "kernels/bbp/head.hpp"
#include "kernels/bbp/montgomery.h"
#include "platform/parallel.hpp"
#include "platform/threads.hpp"
#include "platform/vector_unit.hpp"

namespace pidigits::bbp {
namespace {

constexpr u64 kSlicesPerThread = 16;  // so that a thread that is held up delays little
constexpr u64 kMinTerms = 1024;

using SliceFunction = Sum (*)(u64 skipped, Terms terms);

template <int Limbs, int Bits>
[[gnu::flatten]] Sum sum_in_words(u64 skipped, Terms terms) {
  Sum sum{};
  for (u64 k = terms.begin; k < terms.end; ++k) add_term_in_words(Bits, sum.limb, Limbs, skipped, k);
  return sum;
}

// Takes terms from the front, as long as they fill the lanes and suit the adder.
template <int Limbs, int Lanes, int ModulusBits>
Sum take_terms(u64 skipped, Terms& terms) {
  FloatAdder<Limbs, Lanes, ModulusBits> adder;
  for (; terms.below(adder.kTermLimit).size() >= Lanes; terms.begin += Lanes) adder.add(skipped, terms.begin);
  return adder.sum().template widened<kWideLimbs>();
}

template <int Limbs, int Lanes>
Sum sum_in_lanes(u64 skipped, Terms terms) {
  Sum sum = take_terms<Limbs, Lanes, kShortModulusBits>(skipped, terms);
  sum += take_terms<Limbs, Lanes, kMiddleModulusBits>(skipped, terms);
  sum += take_terms<Limbs, Lanes, kLongModulusBits>(skipped, terms);
  return sum + take_terms<Limbs, 1, kLongModulusBits>(skipped, terms);
}

#ifdef __x86_64__
template <int Limbs>
[[gnu::target(AVX512_TARGET), gnu::flatten]] Sum sum_with_avx512(u64 skipped, Terms terms) {
  return sum_in_lanes<Limbs, 8>(skipped, terms);
}

template <int Limbs>
[[gnu::target(AVX2_TARGET), gnu::flatten]] Sum sum_with_avx2(u64 skipped, Terms terms) {
  return sum_in_lanes<Limbs, 8>(skipped, terms);
}
#endif

template <int Limbs>
SliceFunction slice_function(Arithmetic arithmetic) {
  if (arithmetic == Arithmetic::words32) return sum_in_words<Limbs, 32>;
  if (arithmetic == Arithmetic::words64) return sum_in_words<Limbs, 64>;
#ifdef __x86_64__
  if (widest_vector_unit() == VectorUnit::avx512) return sum_with_avx512<Limbs>;
  if (widest_vector_unit() == VectorUnit::avx2) return sum_with_avx2<Limbs>;
#endif
  return sum_in_lanes<Limbs, 2>;
}

}  // namespace

bool cpu_has_fast_doubles() {
#ifdef __x86_64__
  return widest_vector_unit() >= VectorUnit::avx2;
#else
  return true;
#endif
}

std::vector<Sum> cpu_slices(int threads, Arithmetic arithmetic, const Windows& windows, Terms terms) {
  const SliceFunction sum = windows.limbs == kNarrowLimbs ? slice_function<kNarrowLimbs>(arithmetic)
                                                          : slice_function<kWideLimbs>(arithmetic);
  const int team = thread_count(threads);
  const u64 slices = slices_per_window(team * kSlicesPerThread, windows, terms, kMinTerms);
  std::vector<Sum> sums(windows.count * slices);
  parallel_for(team, sums.size(), [&](u64 i, int /*worker*/) {
    const u64 skipped = windows.skipped(i / slices);
    const Terms head = terms.below(head_terms(skipped));
    const u64 length = ceil_div(head.size(), slices);
    const u64 begin = head.begin + i % slices * length;
    sums[i] = sum(skipped, Terms{begin, begin + length}.below(head.end));
  });
  return sums;
}

}  // namespace pidigits::bbp
