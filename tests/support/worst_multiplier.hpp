// A multiplier on the CPU that always makes the largest error that Product allows. The real ones stay far
// below it, so only this one shows whether an algorithm relies on more than the contract.
#pragma once

#include "bigint/multiply/multiplier.hpp"
#include "support/numbers.hpp"

namespace pidigits::test {

class WorstMultiplier final : public Multiplier {
 public:
  std::string_view name() const override { return "worst"; }
  std::optional<Estimate> estimate(Products /*products*/) const override { return Estimate{}; }
  Kernel load(Backend& /*backend*/) const override { return multiply; }

 private:
  static void multiply(Products products, const Limbs& /*scratch*/, const Spectrum& /*kept*/) {
    for (const auto& [out, terms, first] : products) {
      for (u64 item = 0; item < out.count; ++item) {
        const auto value = [&](const Limbs& x) {
          mpz_class number;
          mpz_import(number.get_mpz_t(), x.size, -1, sizeof(u64), 0, 0, x.item(item));
          return number;
        };
        const mpz_class sum = value(terms[0].x) * value(terms[0].y) + value(terms[1].x) * value(terms[1].y);
        mpz_class window = shifted(sum, -first * kLimbBits);
        if (first > 0) window = window - shifted(1, bits_of(kCarryLimbs) - 8) + 1;
        if (sgn(window) < 0) window = 0;
        for (u64 place = 0; place < out.size; ++place) {
          out.item(item)[place] = mpz_getlimbn(window.get_mpz_t(), static_cast<mp_size_t>(place));
        }
      }
    }
  }
};

// The device's own multiplier, and on the CPU the worst one too.
inline std::vector<CalculatorSettings> best_and_worst() {
  std::vector<CalculatorSettings> both{settings()};
  if (device().kind == DeviceKind::cpu) {
    both.push_back(settings());
    both.back().multiplier = std::make_shared<WorstMultiplier>();
  }
  return both;
}

}  // namespace pidigits::test
