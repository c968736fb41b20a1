#include "bigint/backend/cpu_backend.hpp"

#include <gmp.h>

#include <cstdlib>

#include "bigint/multiply/gmp_multiplier.hpp"
#include "platform/error.hpp"

namespace pidigits {
namespace {

constexpr u64 kPieceBytes = 4 << 20;

class CpuBackend final : public Backend {
 public:
  using Backend::Backend;

  void sum_leaves(const Leaves& leaves) override {
#pragma omp parallel for num_threads(threads_for(leaves.q))
    for (u64 leaf = 0; leaf < leaves.q.count; ++leaf) {
      leaf_p(leaves, leaf, leaves.p.item(leaf), 1);
      leaf_q_and_t(leaves, leaf, leaves.q.item(leaf), leaves.t.item(leaf), 1);
    }
  }

  void spell(const Limbs& text, const Limbs& fractions, int base) override {
#pragma omp parallel for num_threads(threads_for(text))
    for (u64 leaf = 0; leaf < text.count; ++leaf) spell_leaf(text, fractions, leaf, base);
  }

  void upload(const Limbs& to, const u64* from) override { std::copy_n(from, to.size, to.data); }
  void download(u64* to, const Limbs& from) override { std::copy_n(from.data, from.size, to); }

  u64 bit_length(const Limbs& x) override {
    u64 size = x.size;
    while (size != 0 && x.data[size - 1] == 0) --size;
    return size == 0 ? 0 : bits_of(size) - std::countl_zero(x.data[size - 1]);
  }

  Residue residue(const Limbs& x) override {
    return Residue(mpn_mod_1(x.data, static_cast<mp_size_t>(x.size), Residue::kPrime));
  }

  DigitTally tally(const Limbs& text, int base) override {
    DigitTally tally;
    for (const u64 limb : std::span(text.data, text.size)) {
      const TextLimb digits(limb, base);
      tally.hash = tally.hash * Residue(text_limb_base(base)) + Residue(digits.value);
      for (int digit = 0; digit < base; ++digit) tally.counts[digit] += digits.count(digit);
    }
    return tally;
  }

  void deliver(const Limbs& text, u64 length, const std::function<void(std::string_view)>& take) override {
    const std::string_view all(reinterpret_cast<const char*>(text.data), length);
    for (u64 done = 0; done < length; done += kPieceBytes) take(all.substr(done, kPieceBytes));
  }

  void synchronize() override {}

 private:
  int threads_for(const Limbs& batch) const {
    return batch.count > 1 && batch.size * batch.count >= kLimbsWorthThreads ? settings().threads : 1;
  }

  u64* map(Place /*place*/, u64 size) override {
    void* memory = std::malloc(size * sizeof(u64));
    if (memory == nullptr) throw ResourceError("the host ran out of memory");
    return static_cast<u64*>(memory);
  }

  void unmap(u64* memory) noexcept override { std::free(memory); }

  void combine_whole(const Combination& sum, const Limbs& /*scratch*/) override {
#pragma omp parallel for num_threads(threads_for(sum.out))
    for (u64 index = 0; index < sum.out.count; ++index) {
      u128 carry = 0;
      for (u64 place = 0; place < sum.out.size; ++place, carry >>= kLimbBits) {
        carry += sum.column(index, place);
        sum.out.item(index)[place] = static_cast<u64>(carry);
      }
    }
  }

  // The scratch stays untouched: it stands for what GMP allocates meanwhile.
  void multiply_whole(std::span<const Product> products, const Limbs& /*scratch*/) override {
    gmp_multiply(products, settings().threads);
  }
};

}  // namespace

std::unique_ptr<Backend> make_cpu_backend(const BackendSettings& settings) {
  return std::make_unique<CpuBackend>(settings);
}

}  // namespace pidigits
