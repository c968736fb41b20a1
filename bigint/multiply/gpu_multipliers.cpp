#include "bigint/multiply/gpu_multipliers.hpp"

#include "bigint/backend/backend.hpp"
#include "bigint/backend/traits.hpp"
#include "bigint/multiply/fft_plan.hpp"
#include "bigint/multiply/ntt_plan.hpp"
#include "kernels/limbs/cuda.hpp"
#include "platform/error.hpp"

namespace pidigits {
namespace {

constexpr double kLaunchesSeconds = 15e-6;  // of the kernels of one product, however short
constexpr double kLimbProductSeconds = 1.5e-12;

// What tells the two apart.
struct GpuMethod {
  std::string_view name;
  u64 schoolbook_limbs;  // the longest operand that is still multiplied limb by limb
  u64 host_bytes;        // the output ring and its piece of the file, and the code of kernels and libraries
  std::function<std::optional<Estimate>(Products)> estimate;  // of the spectra alone, on an H100
  TransformKernel (*load)(const cuda::Stream&);
};

u64 carries_scratch(Products products) {
  u64 size = 0;
  for (const Product& product : products) size = std::max(size, carry_scratch(product.out));
  return size;
}

Estimate estimate_schoolbook(Products products) {
  double limb_products = 0;
  for (const auto& [out, terms, first] : products) {
    limb_products +=
        static_cast<double>(out.count * out.size * (terms[0].shorter() + terms[1].shorter() + 8));
  }
  return {0, kLimbProductSeconds * limb_products};
}

class GpuMultiplier final : public Multiplier {
 public:
  GpuMultiplier(GpuMethod method, const DeviceInfo& card)
      : method_(std::move(method)), slowness_(slowness_of(card)) {}

  std::string_view name() const override { return method_.name; }
  u64 host_bytes() const override { return method_.host_bytes; }

  std::optional<Estimate> estimate(Products products) const override {
    const auto kernels = is_schoolbook(products) ? estimate_schoolbook(products) : method_.estimate(products);
    if (!kernels) return std::nullopt;
    return Estimate{carries_scratch(products) + kernels->scratch,
                    kLaunchesSeconds * static_cast<double>(products.size()) + kernels->seconds * slowness_};
  }

  Kernel load([[maybe_unused]] Backend& backend) const override {
    if constexpr (kHasCuda) {
      const cuda::Stream& stream = stream_of(backend);
      return [this, &stream, by_transform = method_.load(stream)](Products products, const Limbs& scratch) {
        if (!is_schoolbook(products)) {
          return by_transform(products, scratch.data, scratch.from(carries_scratch(products)));
        }
        for (const Product& product : products) cuda::schoolbook(stream, product, scratch.data);
      };
    }
    throw ResourceError("this program was built without CUDA");
  }

 private:
  bool is_schoolbook(Products products) const {
    return std::ranges::all_of(products, [&](const Product& product) {
      return std::max(product.terms[0].shorter(), product.terms[1].shorter()) <= method_.schoolbook_limbs;
    });
  }

  GpuMethod method_;
  double slowness_;
};

}  // namespace

std::shared_ptr<const Multiplier> make_gpu_ntt_multiplier(const DeviceInfo& card) {
  GpuMethod method{"ntt", 16, 128 << 20, estimate_ntt, nullptr};
  if constexpr (kHasCuda) method.load = load_gpu_ntt;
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
  GpuMethod method{"cufft", 128, 156 << 20, estimate, nullptr};
  if constexpr (kHasCuda) method.load = load_cufft;
  return std::make_shared<GpuMultiplier>(method, card);
}

}  // namespace pidigits
