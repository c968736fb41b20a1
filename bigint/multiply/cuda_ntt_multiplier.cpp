// Exact products: limbs are the coefficients of polynomials, which are multiplied modulo five primes.
#include "bigint/multiply/ntt_plan.hpp"
#include "bigint/multiply/transform_multiplier.hpp"
#include "kernels/limbs/cuda.hpp"
#include "kernels/ntt/passes.hpp"
#include "platform/cuda/runtime.hpp"

namespace pidigits {
namespace {

class NttMultiplier final : public TransformMultiplier {
 public:
  NttMultiplier() {
    ntt::fill_root_tables(roots_.get());
    for (int stages = 0; stages <= ntt::kMostStages; ++stages) crts_.emplace_back(stages);
  }

  void multiply(std::span<const Product> products, u64* carries, const Limbs& spectra) override {
    const NttPlan plan(products);
    const Schedule& schedule = plan.schedule;
    const ntt::Transform transform{plan.shape, roots_.get()};

    ntt::RowWork work{products.front().out.count, static_cast<int>(schedule.steps.size()), {}, {}, {}};
    std::ranges::copy(schedule.steps, work.steps);
    std::ranges::copy(schedule.operands, work.operands);
    u64* next = spectra.data;
    for (std::size_t slot = 0; slot < schedule.slots.size(); next += plan.slot_size(slot++)) {
      const u64 count = schedule.slots[slot];
      work.slots[slot] = {reinterpret_cast<u32*>(next), plan.shape.batch_points(count), count};
    }

    for (std::size_t slot = 0; slot < schedule.operands.size() && plan.shape.column_stages() != 0; ++slot) {
      ntt::outer_forward(transform, schedule.operands[slot], work.slots[slot]);
      ntt::middle_pass(transform, ntt::Direction::forward, work.slots[slot]);
    }
    ntt::multiply_rows(transform, work);
    for (std::size_t i = 0; i < products.size(); ++i) {
      const ntt::Spectra& result = work.slots[schedule.results[i]];
      const Window window{products[i].out, static_cast<u64>(products[i].first),
                          reinterpret_cast<u128*>(carries)};
      ntt::middle_pass(transform, ntt::Direction::inverse, result);
      ntt::outer_inverse(transform, crts_[plan.shape.stages], result, window);
      cuda::settle_carries(window);
    }
  }

 private:
  cuda::DeviceArray<ntt::RootTables> roots_ = cuda::allocate<ntt::RootTables>(1);
  std::vector<ntt::Crt> crts_;  // by the number of stages
};

}  // namespace

std::unique_ptr<TransformMultiplier> make_ntt_multiplier() { return std::make_unique<NttMultiplier>(); }

}  // namespace pidigits
