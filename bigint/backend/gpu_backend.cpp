#include "bigint/backend/backend.hpp"
#include "kernels/limbs/gpu.hpp"
#include "kernels/ntt/passes.hpp"
#include "kernels/remainders/gpu.hpp"
#include "kernels/runtime/launch.hpp"
#include "kernels/series/gpu.hpp"
#include "platform/download_ring.hpp"

namespace pidigits {
namespace {

class GpuBackend final : public Backend {
 public:
  explicit GpuBackend(Device device) : owned_queue_(gpu::open_queue(device)) {}

  gpu::Queue& queue() const { return queue_; }

  std::unique_ptr<Storage> make_storage(u64 planned_bytes) override {
    return make_gpu_storage(queue_, planned_bytes);
  }
  MappedMemory map_host_memory(u64 bytes, MappedMemory::Use use) override {
    return queue_.map_host_memory(bytes, use);
  }
  void combine(const Combination& sum, const Limbs& scratch) override {
    gpu::combine(queue_, sum, scratch.data);
  }
  void combine_bits(const BitOperation& operation) override { gpu::combine_bits(queue_, operation); }
  void divide_by_limb(const LimbDivision& division, const Limbs& scratch) override {
    gpu::divide_by_limb(queue_, division, scratch.data);
  }
  void sum_leaves(const Leaves& leaves) override { gpu::sum_leaves(queue_, leaves); }
  void write_digits(const Limbs& text, const Limbs& fractions, int base) override {
    gpu::write_digits(queue_, text, fractions, base);
  }
  void copy(const Limbs& to, const Limbs& from) override {
    queue_.copy(to.data, from.data, to.size * sizeof(u64));
  }
  void evaluate(const remainders::Evaluation& evaluation) override { gpu::evaluate(queue_, evaluation); }
  void multiply_blocks(const remainders::BlockProducts& products) override {
    if (!roots_) roots_ = ntt::make_root_tables(queue_);
    gpu::multiply_blocks(queue_, products, roots_.get());
  }
  void interpolate(const remainders::Interpolation& interpolation) override {
    gpu::interpolate(queue_, interpolation);
  }
  void add_columns(const remainders::ColumnSum& sum, const Limbs& scratch) override {
    gpu::add_columns(queue_, sum, scratch.data);
  }
  void upload(const Limbs& to, const u64* from) override {
    queue_.upload(to.data, from, to.size * sizeof(u64));
  }
  void download(u64* to, const Limbs& from) override {
    queue_.download(to, from.data, from.size * sizeof(u64));
  }
  u64 bit_length(const Limbs& x) override { return gpu::bit_length(queue_, x, results_.get()); }
  Residue residue(const Limbs& x) override { return gpu::residue(queue_, x, results_.get()); }
  DigitTally tally(const Limbs& text, int base) override {
    return gpu::tally(queue_, text, base, results_.get());
  }
  void deliver(const Limbs& text, u64 length, const std::function<void(std::string_view)>& take) override {
    ring_.download(text.data, length, take);
  }
  void synchronize() override { queue_.synchronize(); }

 private:
  std::unique_ptr<gpu::Queue> owned_queue_;
  gpu::Queue& queue_ = *owned_queue_;
  gpu::Array<u64> results_ = gpu::allocate<u64>(queue_, gpu::kReductionResults);
  gpu::Array<ntt::RootTables> roots_;  // from the first long product on
  gpu::DownloadRing ring_{queue_};
};

}  // namespace

std::unique_ptr<Backend> make_gpu_backend(Device device) { return std::make_unique<GpuBackend>(device); }

gpu::Queue& queue_of(const Backend& gpu_backend) {
  return dynamic_cast<const GpuBackend&>(gpu_backend).queue();
}

}  // namespace pidigits
