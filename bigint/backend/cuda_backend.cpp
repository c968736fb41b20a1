#include <optional>

#include "bigint/backend/backend.hpp"
#include "kernels/limbs/cuda.hpp"
#include "kernels/ntt/passes.hpp"
#include "kernels/remainders/cuda.hpp"
#include "kernels/series/cuda.hpp"
#include "platform/cuda/host_memory.hpp"
#include "platform/cuda/runtime.hpp"

namespace pidigits {
namespace {

class CudaBackend final : public Backend {
 public:
  explicit CudaBackend(int card) : stream_(card) {}

  const cuda::Stream& stream() const { return stream_; }

  std::unique_ptr<Storage> make_storage(u64 planned_bytes) override {
    return make_cuda_storage(stream_, planned_bytes);
  }
  MappedMemory map_host_memory(u64 bytes) override {
    const auto memory = std::make_shared<cuda::HostMemory>(stream_, bytes, cuda::HostMemory::Use::kernels);
    return {static_cast<std::byte*>(memory->data_for_host()), static_cast<std::byte*>(memory->data()),
            memory};
  }
  void combine(const Combination& sum, const Limbs& scratch) override {
    cuda::combine(stream_, sum, scratch.data);
  }
  void combine_bits(const BitOperation& operation) override { cuda::combine_bits(stream_, operation); }
  void divide_by_limb(const LimbDivision& division, const Limbs& scratch) override {
    cuda::divide_by_limb(stream_, division, scratch.data);
  }
  void sum_leaves(const Leaves& leaves) override { cuda::sum_leaves(stream_, leaves); }
  void write_digits(const Limbs& text, const Limbs& fractions, int base) override {
    cuda::write_digits(stream_, text, fractions, base);
  }
  void copy(const Limbs& to, const Limbs& from) override {
    stream_.copy(to.data, from.data, to.size * sizeof(u64));
  }
  void evaluate(const remainders::Evaluation& evaluation) override { cuda::evaluate(stream_, evaluation); }
  void multiply_blocks(const remainders::BlockProducts& products) override {
    if (!roots_) {
      roots_ = stream_.allocate<ntt::RootTables>(1);
      ntt::fill_root_tables(stream_, roots_.get());
    }
    cuda::multiply_blocks(stream_, products, roots_.get());
  }
  void interpolate(const remainders::Interpolation& interpolation) override {
    cuda::interpolate(stream_, interpolation);
  }
  void add_columns(const remainders::ColumnSum& sum, const Limbs& scratch) override {
    cuda::add_columns(stream_, sum, scratch.data);
  }
  void upload(const Limbs& to, const u64* from) override {
    stream_.upload(to.data, from, to.size * sizeof(u64));
  }
  void download(u64* to, const Limbs& from) override {
    stream_.download(to, from.data, from.size * sizeof(u64));
  }
  u64 bit_length(const Limbs& x) override { return cuda::bit_length(stream_, x, counters_.get()); }
  Residue residue(const Limbs& x) override { return cuda::residue(stream_, x, counters_.get()); }
  DigitTally tally(const Limbs& text, int base) override {
    return cuda::tally(stream_, text, base, counters_.get());
  }
  void deliver(const Limbs& text, u64 length, const std::function<void(std::string_view)>& take) override {
    if (!ring_) ring_.emplace(stream_);
    ring_->download(text.data, length, take);
  }
  void synchronize() override { stream_.synchronize(); }

 private:
  cuda::Stream stream_;
  cuda::DeviceArray<cuda::Counters> counters_ = stream_.allocate<cuda::Counters>(1);
  cuda::DeviceArray<ntt::RootTables> roots_;  // from the first long product on
  std::optional<cuda::Ring> ring_;
};

}  // namespace

std::unique_ptr<Backend> make_cuda_backend(int card) { return std::make_unique<CudaBackend>(card); }

const cuda::Stream& stream_of(const Backend& cuda_backend) {
  return dynamic_cast<const CudaBackend&>(cuda_backend).stream();
}

}  // namespace pidigits
