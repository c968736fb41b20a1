// Products through cuFFT in double precision. The words are as wide as random operands allow; the round-off
// of every product is watched, and a group that shows too much is redone on narrower words.
#include "bigint/multiply/fft_plan.hpp"
#include "bigint/multiply/gpu_multipliers.hpp"
#include "kernels/fft/kernels.hpp"
#include "kernels/limbs/gpu.hpp"
#include "platform/cuda/cufft.hpp"
#include "platform/cuda/queue.hpp"
#include "platform/error.hpp"

namespace pidigits {
namespace {

class GpuFft {
 public:
  explicit GpuFft(gpu::Queue& queue) : queue_(queue) { forget_doubts(); }

  void multiply(Products products, u64* /*carries*/, const Limbs& spectra, const Spectrum& /*kept*/) {
    for (int retries = 0;; ++retries) {
      const FftPlan plan(products, retries);
      if (!plan.possible)
        throw CheckError("the round-off check failed: no word is narrow enough for a product");
      // Only operands made for the purpose need a second retry, for which there may be no room.
      const auto more = plan.size() > spectra.size ? gpu::allocate<u64>(queue_, plan.size()) : nullptr;
      if (attempt(products, plan, more ? Limbs{more.get(), plan.size()} : spectra)) return;
    }
  }

 private:
  void forget_doubts() {
    const int none = 0;
    queue_.upload(doubtful_.get(), &none, sizeof none);
  }

  bool attempt(Products products, const FftPlan& plan, Limbs memory) {
    const Schedule& schedule = plan.schedule;
    fft::PointWork work{products.front().out.count, static_cast<int>(schedule.steps.size()), {}, {}};
    std::ranges::copy(schedule.steps, work.steps);
    for (std::size_t slot = 0; slot < schedule.slots.size(); memory = memory.from(plan.slot_size(slot++))) {
      work.slots[slot] = {reinterpret_cast<double2*>(memory.data), schedule.slots[slot]};
    }
    const auto transform = [&](const fft::Spectra& spectra, int direction) {
      cufft_.transform(spectra.points, plan.shape.points, spectra.count, direction,
                       {memory.data, memory.size});
    };

    for (std::size_t slot = 0; slot < schedule.operands.size(); ++slot) {
      fft::pack(queue_, plan.shape, schedule.operands[slot], work.slots[slot]);
      transform(work.slots[slot], CUFFT_FORWARD);
    }
    fft::multiply_points(queue_, plan.shape, work);
    for (std::size_t i = 0; i < products.size(); ++i) {
      transform(work.slots[schedule.results[i]], CUFFT_INVERSE);
      unpack(plan.shape, work.slots[schedule.results[i]], products[i], memory.data);
    }
    if (gpu::download(queue_, doubtful_.get(), 1).front() == 0) return true;
    forget_doubts();
    return false;
  }

  // Signed words can leave a negative carry, so the limbs below a window are computed too.
  void unpack(const fft::Shape& shape, const fft::Spectra& spectra, const Product& product, u64* work_area) {
    const u64 size = product.first + product.out.size;
    Limbs low{nullptr, size, product.out.count, static_cast<i64>(size)};
    low.data = work_area + carry_scratch(low);
    const Window window = window_of(product.first == 0 ? product.out : low, 0, work_area, kLongSegmentLimbs);
    fft::unpack(queue_, shape, spectra, window, doubtful_.get());
    gpu::settle_carries(queue_, window);
    if (product.first != 0) gpu::combine(queue_, {product.out, {low.from(product.first)}}, work_area);
  }

  gpu::Queue& queue_;
  cuda::Cufft cufft_{cuda::stream_of(queue_)};
  gpu::Array<int> doubtful_ = gpu::allocate<int>(queue_, 1);
};

}  // namespace

u64 cufft_work_bytes(int card, u64 points) { return cuda::Cufft::work_bytes(card, points); }

TransformKernel load_cufft(gpu::Queue& queue) {
  return std::bind_front(&GpuFft::multiply, std::make_shared<GpuFft>(queue));
}

}  // namespace pidigits
