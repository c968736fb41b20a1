#include "bigint/integer/checker.hpp"

#include <fmt/format.h>

#include "platform/error.hpp"

namespace pidigits {
Sealed Checker::seal(const Limbs& x) const {
  Sealed sealed{x};
  if (!enabled_ || x.size == 0) return sealed;
  timed([&] { sealed.residue = calculator_->backend().residue(x); });
  calculator_->count_work(calculator_->cost_of_moving_along(x, x));
  return sealed;
}

void Checker::require(bool holds, const Check& check) const {
  if (!enabled_ || calculator_->is_dry_run()) return;
  if (!holds) throw CheckError(fmt::format("the {} check failed: {}", check.name, check.otherwise));
  std::vector<const Check*>& passed = calculator_->checks().passed;
  if (std::ranges::count(passed, &check) == 0) passed.push_back(&check);
}

void Checker::confirm(const Sealed& x, const Check& check) const {
  require(seal(x).residue == x.residue, check);
}

void Checker::confirm_hidden(std::span<const Sealed> factors) const {
  const auto hides = [](const Sealed& x) { return x.size != 0 && x.residue == Residue(0); };
  if (calculator_->is_dry_run() || std::ranges::none_of(factors, hides)) return;
  for (const Sealed& x : factors) confirm(x);
}

Residue Checker::shifted(const Sealed& x, i64 shift) const {
  if (!enabled_ || shift <= -bits_of(x.size)) return Residue(0);
  const u64 dropped_bits = std::max<i64>(-shift, 0);
  const u64 limbs = dropped_bits / kLimbBits;
  Residue dropped = seal(x.low(limbs)).residue;
  if (const u64 mask = (u64{1} << dropped_bits % kLimbBits) - 1; mask != 0) {
    timed([&] {
      const u64 limb = download(*calculator_, x.from(limbs).low(1)).front();
      dropped = dropped + Residue(limb & mask) * residue_of_two_to(bits_of(limbs));
    });
  }
  return (x.residue - dropped) * residue_of_two_to(shift);
}

Sealed Checker::top(const Sealed& x, u64 limbs) const {
  const Limbs kept = x.top(limbs);
  return {kept, shifted(x, -bits_of(x.size - kept.size))};
}

SealedBuffer Checker::multiply(const Sealed& x, const Sealed& y, u64 size) const {
  SealedBuffer product{calculator_->allocate(size), x.residue * y.residue};
  calculator_->multiply({{product, {{x, y}}}});
  confirm_hidden(std::array{x, y});
  return product;
}

void Checker::timed(const std::function<void()>& work) const {
  const std::function<void(int)>& on_check = calculator_->checks().on_check;
  if (on_check) on_check(1);
  work();
  if (on_check) on_check(-1);
}

}  // namespace pidigits
