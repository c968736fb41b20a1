#include "bigint/multiply/gpu_multipliers.hpp"

#include "bigint/backend/backend.hpp"
#include "bigint/multiply/fft_plan.hpp"
#include "bigint/multiply/ntt_plan.hpp"
#include "kernels/limbs/byte_matrices.h"
#include "kernels/limbs/gpu.hpp"

namespace pidigits {
namespace {

constexpr double kLaunchesSeconds = 15e-6;  // of the kernels of one product, however short
// No transform is tried for an operand this short, which spares cuFFT its slow plans for small sizes.
constexpr u64 kAlwaysSchoolbookLimbs = 128;

// What tells the two apart.
struct GpuMethod {
  std::string_view name;
  u64 host_bytes;  // the output ring and its piece of the file, and the code of kernels and libraries
  std::function<std::optional<Estimate>(Products)> estimate;  // of the spectra alone, on an H100
  TransformKernel (*load)(gpu::Queue&);
  std::function<u64(const Product&)> spectrum_size = nullptr;
};

// Of a multiprocessor's tensor cores against an H100's, from the cards' published rates. Some Turing cards
// have none, and run their instructions slowly. Other vendors' cards multiply limb by limb.
double tensor_slowness_of(const DeviceInfo& card) {
  if (!card.has_warps()) return 6;
  const int generation = card.capability / 10;
  return generation == 7 ? 8 : generation == 9 || generation == 10 ? 1 : 2.4;
}

// The products of limbs that the schoolbook's tiles compute for the columns below `end`.
double limb_products_below(const Term& term, double end) {
  const auto triangle = [&](double start) { return end > start ? (end - start) * (end - start) / 2 : 0; };
  const auto x = static_cast<double>(term.shorter() + schoolbook::kStepLimbs);
  const auto y = static_cast<double>(term.size() - term.shorter() + schoolbook::kTileLimbs);
  return end > x && end < y ? x * (end - x / 2) : triangle(0) - triangle(x) - triangle(y) + triangle(x + y);
}

double schoolbook_seconds(Products products, double tensor_slowness) {
  // Picoseconds on an H100, fitted to the kernel's profile.
  constexpr double kPerLimbProduct = 0.18;
  constexpr double kPerResultLimb = 5;
  double picoseconds = 0;
  for (const auto& [out, terms, first] : products) {
    const auto size = static_cast<double>(out.size + schoolbook::kTileLimbs);
    for (const Term& term : terms) {
      if (term.size() == 0) continue;
      const auto start = static_cast<double>(first);
      const double limb_products = limb_products_below(term, start + size) - limb_products_below(term, start);
      picoseconds += static_cast<double>(out.count) *
                     (kPerLimbProduct * tensor_slowness * limb_products + kPerResultLimb * size);
    }
  }
  return 1e-12 * picoseconds;
}

class GpuMultiplier final : public Multiplier {
 public:
  GpuMultiplier(GpuMethod method, const DeviceInfo& card)
      : method_(std::move(method)), slowness_(card.slowness()), tensor_slowness_(tensor_slowness_of(card)) {}

  std::string_view name() const override { return method_.name; }
  u64 host_bytes() const override { return method_.host_bytes; }

  std::optional<Estimate> estimate(Products products) const override {
    const auto kernels = is_schoolbook(products) ? Estimate{0, schoolbook_seconds(products, tensor_slowness_)}
                                                 : method_.estimate(products);
    if (!kernels) return std::nullopt;
    return Estimate{carries_scratch(products) + kernels->scratch,
                    kLaunchesSeconds * static_cast<double>(products.size()) + kernels->seconds * slowness_};
  }

  u64 spectrum_size(const Product& product) const override {
    return method_.spectrum_size == nullptr || is_schoolbook({&product, 1}) ? 0
                                                                            : method_.spectrum_size(product);
  }

  Kernel load(Backend& backend) const override {
    gpu::Queue& queue = queue_of(backend);
    return [this, &queue, by_transform = method_.load(queue)](Products products, const Limbs& scratch,
                                                              const Spectrum& kept) {
      if (!is_schoolbook(products))
        return by_transform(products, scratch.data, scratch.from(carries_scratch(products)), kept);
      gpu::multiply_by_schoolbook(queue, products, scratch.data);
    };
  }

 private:
  bool is_schoolbook(Products products) const {
    u64 longest = 0;  // of the terms' shorter operands
    for (const Product& product : products)
      longest = std::max({longest, product.terms[0].shorter(), product.terms[1].shorter()});
    if (longest > schoolbook::kMaxLimbs) return false;
    if (longest <= kAlwaysSchoolbookLimbs) return true;
    const std::optional<Estimate> transform = method_.estimate(products);
    return !transform || schoolbook_seconds(products, tensor_slowness_) < transform->seconds;
  }

  GpuMethod method_;
  double slowness_;
  double tensor_slowness_;
};

}  // namespace

std::shared_ptr<const Multiplier> make_gpu_ntt_multiplier(const DeviceInfo& card) {
  const GpuMethod method{"ntt", 128 << 20, std::bind_front(estimate_ntt, card.has_warps()), load_gpu_ntt,
                         std::bind_front(ntt_spectrum_size, card.has_warps())};
  return std::make_shared<GpuMultiplier>(method, card);
}

std::shared_ptr<const Multiplier> make_cufft_multiplier(const DeviceInfo& card) {
  // A card that was never opened, as in a plan for another machine, cannot be asked.
  const auto work_bytes = [card]([[maybe_unused]] u64 points) -> u64 {
    if constexpr (kHasCuda) {
      if (card.multiprocessors != 0) return cufft_work_bytes(card.device.index, points);
    }
    return 0;
  };
  const auto estimate = [work_bytes](Products products) -> std::optional<Estimate> {
    constexpr double kWorkSeconds = 13e-12;
    const std::optional<u64> size = fft_spectra_size(products, work_bytes);
    if (!size) return std::nullopt;
    return Estimate{*size, kWorkSeconds * work_of(products)};
  };
  GpuMethod method{"cufft", 156 << 20, estimate, nullptr};
  if constexpr (kHasCuda) method.load = load_cufft;
  return std::make_shared<GpuMultiplier>(method, card);
}

}  // namespace pidigits
