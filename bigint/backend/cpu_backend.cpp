#include "bigint/backend/backend.hpp"
#include "kernels/limbs/cpu.hpp"
#include "kernels/remainders/cpu.hpp"
#include "kernels/series/cpu.hpp"
#include "platform/pages.hpp"
#include "platform/profile.hpp"

namespace pidigits {
namespace {

constexpr u64 kPieceBytes = 4 << 20;

class CpuBackend final : public Backend {
 public:
  explicit CpuBackend(int threads) : threads_(threads), workspaces_(threads * sizeof(cpu_ntt::Workspace)) {}

  std::span<cpu_ntt::Workspace> workspaces() const {
    return {static_cast<cpu_ntt::Workspace*>(workspaces_.data()), static_cast<std::size_t>(threads_)};
  }

  std::unique_ptr<Storage> make_storage(u64 planned_bytes) override {
    return make_host_storage(planned_bytes, threads_);
  }
  MappedMemory map_host_memory(u64 bytes, MappedMemory::Use /*use*/) override {
    const auto pages = std::make_shared<Pages>(bytes);
    auto* start = static_cast<std::byte*>(pages->data());
    return {[=] { return start; }, start, pages};
  }
  void combine(const Combination& sum, const Limbs& /*scratch*/) override {
    run_cpu_kernel("cpu_combine", [&] { cpu::combine(threads_, sum); });
  }
  void combine_bits(const BitOperation& operation) override {
    run_cpu_kernel("cpu_combine_bits", [&] { cpu::combine_bits(threads_, operation); });
  }
  void divide_by_limb(const LimbDivision& division, const Limbs& /*scratch*/) override {
    run_cpu_kernel("cpu_divide_by_limb", [&] { cpu::divide_by_limb(division); });
  }
  void sum_leaves(const Leaves& leaves) override {
    run_cpu_kernel("cpu_sum_leaves", [&] { cpu::sum_leaves(threads_, leaves); });
  }
  void write_digits(const Limbs& text, const Limbs& fractions, int base) override {
    run_cpu_kernel("cpu_write_digits", [&] { cpu::write_digits(threads_, text, fractions, base); });
  }
  void copy(const Limbs& to, const Limbs& from) override {
    run_cpu_kernel("cpu_copy", [&] { cpu::combine(threads_, {to, {from}}); });
  }
  void evaluate(const remainders::Evaluation& evaluation) override {
    run_cpu_kernel("cpu_evaluate", [&] { cpu::evaluate(threads_, evaluation); });
  }
  void multiply_blocks(const remainders::BlockProducts& products) override {
    run_cpu_kernel("cpu_multiply_blocks", [&] { cpu::multiply_blocks(workspaces(), products); });
  }
  void interpolate(const remainders::Interpolation& interpolation) override {
    run_cpu_kernel("cpu_interpolate", [&] { cpu::interpolate(threads_, interpolation); });
  }
  void add_columns(const remainders::ColumnSum& sum, const Limbs& /*scratch*/) override {
    run_cpu_kernel("cpu_column_sum", [&] { cpu::add_columns(threads_, sum); });
  }
  void upload(const Limbs& to, const u64* from) override { std::copy_n(from, to.size, to.data); }
  void download(u64* to, const Limbs& from) override { std::copy_n(from.data, from.size, to); }
  u64 bit_length(const Limbs& x) override {
    return run_cpu_kernel("cpu_bit_length", [&] { return cpu::bit_length(x); });
  }
  Residue residue(const Limbs& x) override {
    return run_cpu_kernel("cpu_residue", [&] { return cpu::residue(threads_, x); });
  }
  DigitTally tally(const Limbs& text, int base) override {
    return run_cpu_kernel("cpu_tally", [&] { return cpu::tally(threads_, text, base); });
  }
  void deliver(const Limbs& text, u64 length, const std::function<void(std::string_view)>& take) override {
    const std::string_view all(reinterpret_cast<const char*>(text.data), length);
    for (u64 done = 0; done < length; done += kPieceBytes) take(all.substr(done, kPieceBytes));
  }
  void synchronize() override {}

 private:
  int threads_;
  Pages workspaces_;
};

}  // namespace

std::unique_ptr<Backend> make_cpu_backend(int threads) { return std::make_unique<CpuBackend>(threads); }

std::span<cpu_ntt::Workspace> workspaces_of(const Backend& cpu_backend) {
  return dynamic_cast<const CpuBackend&>(cpu_backend).workspaces();
}

}  // namespace pidigits
