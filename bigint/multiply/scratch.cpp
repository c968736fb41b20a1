#include "bigint/multiply/scratch.hpp"

#include "bigint/multiply/fft_plan.hpp"
#include "bigint/multiply/gmp_multiplier.hpp"
#include "bigint/multiply/ntt_plan.hpp"
#include "kernels/limbs/column.hpp"

namespace pidigits {
namespace {

constexpr u64 kHostFixedBytes = 16 << 20;
constexpr u64 kGpuFixedBytes = 4 << 20;

// The longest operand that is still multiplied limb by limb.
constexpr u64 kNttSchoolbookLimbs = 16;
constexpr u64 kFftSchoolbookLimbs = 128;

}  // namespace

u64 fixed_bytes(const BackendSettings& settings) {
  return settings.kind == DeviceKind::cpu ? kHostFixedBytes : kGpuFixedBytes;
}

u64 combination_scratch(const BackendSettings& settings, const Combination& sum) {
  return settings.kind == DeviceKind::cpu ? 0 : carry_scratch(sum.out);
}

u64 carries_scratch(std::span<const Product> products) {
  u64 size = 0;
  for (const Product& product : products) size = std::max(size, carry_scratch(product.out));
  return size;
}

bool is_schoolbook(Multiplier multiplier, std::span<const Product> products) {
  const u64 limit = multiplier == Multiplier::cufft ? kFftSchoolbookLimbs : kNttSchoolbookLimbs;
  return std::ranges::all_of(products, [&](const Product& product) {
    return product.terms[0].shorter() <= limit && product.terms[1].shorter() <= limit;
  });
}

u64 product_scratch(const BackendSettings& settings, std::span<const Product> products) {
  if (settings.kind == DeviceKind::cpu) return gmp_scratch(products, settings.threads);
  const u64 carries = carries_scratch(products);
  if (is_schoolbook(settings.multiplier, products)) return carries;
  if (settings.multiplier == Multiplier::cufft) {
    const u64 spectra = fft_scratch(products);
    return spectra == UINT64_MAX ? spectra : carries + spectra;
  }
  const NttPlan plan(products);
  return plan.possible ? carries + plan.spectra_size() : UINT64_MAX;
}

}  // namespace pidigits
