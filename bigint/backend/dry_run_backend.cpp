// No size or request in the formulas depends on a limb's value, so any values will do here.
#include <bit>

#include "bigint/backend/backend.hpp"

namespace pidigits {
namespace {

// Above any of the device, and never followed.
constexpr u64 kHostAddress = u64{1} << 56;

class DryRunBackend final : public Backend {
 public:
  std::unique_ptr<Storage> make_storage(u64 /*planned_bytes*/) override { return make_dry_run_storage(); }
  MappedMemory map_host_memory(u64 /*bytes*/, MappedMemory::Use /*use*/) override {
    return {nullptr, std::bit_cast<std::byte*>(kHostAddress), nullptr};
  }
  void combine(const Combination& /*sum*/, const Limbs& /*scratch*/) override {}
  void combine_bits(const BitOperation& /*operation*/) override {}
  void divide_by_limb(const LimbDivision& /*division*/, const Limbs& /*scratch*/) override {}
  void sum_leaves(const Leaves& /*leaves*/) override {}
  void write_digits(const Limbs& /*text*/, const Limbs& /*fractions*/, int /*base*/) override {}
  void copy(const Limbs& /*to*/, const Limbs& /*from*/) override {}
  void evaluate(const remainders::Evaluation& /*evaluation*/) override {}
  void multiply_blocks(const remainders::BlockProducts& /*products*/) override {}
  void interpolate(const remainders::Interpolation& /*interpolation*/) override {}
  void add_columns(const remainders::ColumnSum& /*sum*/, const Limbs& /*scratch*/) override {}
  void upload(const Limbs& /*to*/, const u64* /*from*/) override {}
  void download(u64* to, const Limbs& from) override { std::fill_n(to, from.size, 1); }
  u64 bit_length(const Limbs& x) override { return bits_of(x.size); }
  Residue residue(const Limbs& /*x*/) override { return Residue(0); }
  DigitTally tally(const Limbs& /*text*/, int /*base*/) override { return {}; }
  void deliver(const Limbs& /*text*/, u64 /*length*/,
               const std::function<void(std::string_view)>& /*take*/) override {}
  void synchronize() override {}
};

}  // namespace

std::unique_ptr<Backend> make_dry_run_backend() { return std::make_unique<DryRunBackend>(); }

}  // namespace pidigits
