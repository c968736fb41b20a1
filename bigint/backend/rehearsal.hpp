// A back end that computes nothing, but takes memory and counts work exactly as the real one would. No size
// or request in the formulas depends on a limb's value, so any values will do here.
#pragma once

#include "bigint/backend/backend.hpp"

namespace pidigits {

class Rehearsal final : public Backend {
 public:
  using Backend::Backend;

  void sum_leaves(const Leaves& /*leaves*/) override {}
  void spell(const Limbs& /*text*/, const Limbs& /*fractions*/, int /*base*/) override {}
  void upload(const Limbs& /*to*/, const u64* /*from*/) override {}
  void download(u64* to, const Limbs& from) override { std::fill_n(to, from.size, 1); }
  u64 bit_length(const Limbs& x) override { return bits_of(x.size); }
  Residue residue(const Limbs& /*x*/) override { return Residue(0); }
  DigitTally tally(const Limbs& /*text*/, int /*base*/) override { return {}; }
  void deliver(const Limbs& /*text*/, u64 /*length*/,
               const std::function<void(std::string_view)>& /*take*/) override {}
  void synchronize() override {}

  // The bytes that sums and products would move to and from spilled numbers.
  u64 spill_traffic() const { return spill_traffic_; }

 private:
  u64* map(Place place, u64 size) override;
  void unmap(u64* /*memory*/) noexcept override {}
  void combine_whole(const Combination& sum, const Limbs& scratch) override;
  void multiply_whole(std::span<const Product> products, const Limbs& scratch) override;

  void count_traffic(std::initializer_list<Limbs> numbers);

  u64 spill_traffic_ = 0;
};

// Work outside the back end, such as files and messages, is left out of a rehearsal.
inline bool is_rehearsal(const Backend& backend) {
  return dynamic_cast<const Rehearsal*>(&backend) != nullptr;
}

}  // namespace pidigits
