#include "bigint/backend/cuda_backend.hpp"

#include <optional>

#include "bigint/multiply/scratch.hpp"
#include "bigint/multiply/transform_multiplier.hpp"
#include "kernels/limbs/cuda.hpp"
#include "platform/cuda/host_memory.hpp"
#include "platform/cuda/runtime.hpp"

namespace pidigits {
namespace {

class CudaBackend final : public Backend {
 public:
  explicit CudaBackend(const BackendSettings& settings)
      : Backend(settings),
        multiplier_(settings.multiplier == Multiplier::cufft ? make_fft_multiplier()
                                                             : make_ntt_multiplier()) {
    if (settings.planned_peak == 0) return;
    block_ = cuda::allocate<u64>((settings.planned_peak - fixed_bytes(settings)) / sizeof(u64));
    if (settings.planned_spill != 0) spill_.emplace(settings.planned_spill, cuda::HostMemory::Use::kernels);
  }

  void sum_leaves(const Leaves& leaves) override { cuda::sum_leaves(leaves); }
  void spell(const Limbs& text, const Limbs& fractions, int base) override {
    cuda::spell(text, fractions, base);
  }
  void upload(const Limbs& to, const u64* from) override {
    cuda::upload(to.data, from, to.size * sizeof(u64));
  }
  void download(u64* to, const Limbs& from) override {
    cuda::download(to, from.data, from.size * sizeof(u64));
  }
  u64 bit_length(const Limbs& x) override { return cuda::bit_length(x, counters_.get()); }
  Residue residue(const Limbs& x) override { return cuda::residue(x, counters_.get()); }
  DigitTally tally(const Limbs& text, int base) override { return cuda::tally(text, base, counters_.get()); }
  void deliver(const Limbs& text, u64 length, const std::function<void(std::string_view)>& take) override {
    if (!ring_) ring_.emplace();
    ring_->download(text.data, length, take);
  }
  void synchronize() override { cuda::synchronize(); }

 private:
  // A planned job lives in one block. Without a plan, buffers come from the driver's pool.
  u64* map(Place place, u64 size) override {
    if (block_ || place.spilled) {
      if (peak_memory() > settings().planned_peak || peak_spill() > settings().planned_spill) {
        throw std::logic_error("a job outgrew its plan");
      }
      return (place.spilled && spill_ ? static_cast<u64*>(spill_->data()) : block_.get()) + place.offset;
    }
    void* memory = nullptr;
    cuda::check(cudaMallocAsync(&memory, size * sizeof(u64), cuda::stream()), "allocating device memory");
    return static_cast<u64*>(memory);
  }

  void unmap(u64* memory) noexcept override {
    if (!block_)
      static_cast<void>(cudaFreeAsync(memory, cuda::stream()));  // a lasting fault shows in the next call
  }

  void combine_whole(const Combination& sum, const Limbs& scratch) override {
    cuda::combine(sum, scratch.data);
  }

  void multiply_whole(std::span<const Product> products, const Limbs& scratch) override {
    if (is_schoolbook(settings().multiplier, products)) {
      for (const Product& product : products) cuda::schoolbook(product, scratch.data);
    } else {
      multiplier_->multiply(products, scratch.data, scratch.from(carries_scratch(products)));
    }
  }

  std::unique_ptr<TransformMultiplier> multiplier_;
  cuda::DeviceArray<cuda::Counters> counters_ = cuda::allocate<cuda::Counters>(1);
  cuda::DeviceArray<u64> block_;
  std::optional<cuda::HostMemory> spill_;
  std::optional<cuda::Ring> ring_;
};

}  // namespace

std::unique_ptr<Backend> make_cuda_backend(const BackendSettings& settings) {
  return std::make_unique<CudaBackend>(settings);
}

}  // namespace pidigits
