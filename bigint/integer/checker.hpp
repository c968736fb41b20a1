// Checks of arithmetic by residues: casting out nines, with the prime 2^61 - 1 for 9. No single wrong bit
// escapes them, and other damage does so once in 2^61.
//
// A *sealed* number carries the residue that it should have. An operation works out its result's residue from
// its operands' seals, never from their limbs, and then confirms it. So it finds a fault of its own, and also
// one that struck an operand while that waited in memory, on a disk or on its way from another process.
#pragma once

#include <span>

#include "bigint/calculator.hpp"

namespace pidigits {

inline Residue operator-(Residue x) { return Residue(Residue::kPrime - x.value()); }
inline Residue operator-(Residue x, Residue y) { return x + -y; }
// By Fermat's little theorem.
inline Residue operator/(Residue x, Residue y) { return x * y.power(Residue::kPrime - 2); }

// 2^61 is 1, so the exponent may be negative too.
inline Residue residue_of_two_to(i64 exponent) {
  constexpr i64 kPeriod = 61;
  return Residue(u64{1} << (exponent % kPeriod + kPeriod) % kPeriod);
}

struct Sealed : Limbs {
  Residue residue{0};
};

struct SealedBuffer : Buffer {
  Residue residue{0};

  operator Sealed() const { return {*this, residue}; }
};

inline constexpr Check kResidueCheck{"residues", "each whole product, sum and shift with its operands",
                                     "a result's residue does not follow from its operands'"};

// For single numbers. Where it is not enabled it reads no limb, and its residues mean nothing.
class Checker {
 public:
  Checker(Calculator& calculator, bool enabled) : calculator_(&calculator), enabled_(enabled) {}
  explicit Checker(Calculator& calculator) : Checker(calculator, calculator.checks().enabled) {}

  bool enabled() const { return enabled_; }

  // x as it is now. Another check must vouch for that, and after this call.
  Sealed seal(const Limbs& x) const;

  // These throw CheckError, but not in a dry run.
  void require(bool holds, const Check& check) const;
  void confirm(const Sealed& x, const Check& check = kResidueCheck) const;
  // A factor that the prime divides hides the faults of the others, which are then confirmed one by one.
  // Call it after their products.
  void confirm_hidden(std::span<const Sealed> factors) const;

  // The residue of floor(x 2^shift), and the leading limbs. Both read only the bits that are dropped.
  Residue shifted(const Sealed& x, i64 shift) const;
  Sealed top(const Sealed& x, u64 limbs) const;

  // The whole product, which fits `size` limbs. It remains to be confirmed.
  SealedBuffer multiply(const Sealed& x, const Sealed& y, u64 size) const;

  // Calls `work`, whose time counts as that of the checks.
  void timed(const std::function<void()>& work) const;

 private:
  Calculator* calculator_;
  bool enabled_;
};

}  // namespace pidigits
