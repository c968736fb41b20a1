// Exact products: limbs are the coefficients of polynomials, which are multiplied modulo five primes,
//   x y = carry(CRT(inverse(forward(x) forward(y)))),
// in O(n log n) steps for n limbs (Pollard, "The fast Fourier transform in a finite field", 1971).
#include <utility>

#include "bigint/multiply/gpu_multipliers.hpp"
#include "bigint/multiply/ntt_plan.hpp"
#include "kernels/ntt/passes.hpp"

namespace pidigits {
namespace {

class GpuNtt {
 public:
  explicit GpuNtt(gpu::Queue& queue) : queue_(queue) {
    for (int stages = 0; stages <= ntt::kMaxStages; ++stages) crts_.push_back(ntt::crt_after(stages));
  }

  void multiply(Products products, u64* carries, const Limbs& spectra, const Spectrum& kept) const {
    const NttPlan plan(products, queue_.has_warps(), kept.room.size != 0);
    const Schedule& schedule = plan.schedule;
    const ntt::Transform transform{plan.shape, roots_.get()};

    ntt::RowWork work{products.front().out.count, static_cast<int>(schedule.steps.size()), {}, {}, {}};
    std::ranges::copy(schedule.steps, work.steps);
    std::ranges::copy(schedule.operands, work.operands);
    std::ranges::transform(plan.step_eighths, work.eighths_left_out,
                           [](int eighths) { return ntt::kEighths - eighths; });
    u64* next = spectra.data;
    for (std::size_t slot = 0; slot < schedule.slots.size(); next += plan.slot_size(slot++)) {
      const u64 count = schedule.slots[slot];
      u64* room = std::cmp_equal(slot, schedule.kept) ? kept.room.data : next;
      work.slots[slot] = {reinterpret_cast<u32*>(room), count, plan.operand_eighths[slot]};
    }

    for (std::size_t slot = 0; slot < schedule.operands.size() && plan.shape.column_stages() != 0; ++slot) {
      if (kept.filled && std::cmp_equal(slot, schedule.kept)) continue;
      ntt::outer_forward(queue_, transform, schedule.operands[slot], work.slots[slot]);
      ntt::middle_pass(queue_, transform, ntt::kForward, work.slots[slot]);
    }
    ntt::multiply_rows(queue_, transform, work);
    const Product* product = products.data();
    for (std::size_t i = 0; i < schedule.steps.size(); ++i) {
      if (schedule.steps[i].result < 0) continue;
      ntt::Spectra result = work.slots[schedule.steps[i].result];
      result.eighths = plan.step_eighths[i];
      ntt::middle_pass(queue_, transform, ntt::kInverse, result);
      ntt::outer_inverse(queue_, transform, crts_[plan.shape.stages], result, *product++, carries);
    }
  }

 private:
  gpu::Queue& queue_;
  gpu::Array<ntt::RootTables> roots_ = ntt::make_root_tables(queue_);
  std::vector<ntt::Crt> crts_;  // by the number of stages
};

}  // namespace

TransformKernel load_gpu_ntt(gpu::Queue& queue) {
  return std::bind_front(&GpuNtt::multiply, std::make_shared<GpuNtt>(queue));
}

}  // namespace pidigits
