// Arithmetic modulo one long number m, by Barrett's method ("Implementing the Rivest Shamir and Adleman
// public key encryption algorithm on a standard digital signal processor", 1986). With u = floor(B^k / m)
// found once,
//   q = floor(x u / B^k),   x mod m = x - q m, or that less m.
// So a modular product costs three products, and a power little more than one modular product for each bit of
// its exponent. u and m keep their spectra, and no step waits for the device.
//
// A modulus 2^n - c with a small c, of either sign, needs neither: shifts and sums give q and q m.
#pragma once

#include <gmpxx.h>

#include "bigint/integer/natural.hpp"

namespace pidigits::natural {

class Barrett {
 public:
  // The top limb of m is not zero. Its limbs must outlive this object.
  Barrett(Calculator& calculator, const Limbs& m);

  const Limbs& modulus() const { return m_; }
  // The longest number that these take: enough for a product of two residues.
  u64 dividend_size() const { return 2 * m_.size + 1; }

  Division divide(Calculator& calculator, const Limbs& x);

  // A residue is any number below 2 m, which saves a comparison in each step. These give x y + addend as a
  // residue, for an addend below 2 m, and base^exponent below m, for an exponent above 0.
  Buffer multiply(Calculator& calculator, const Limbs& x, const Limbs& y, const Limbs& addend = {});
  Buffer power(Calculator& calculator, const Limbs& base, const mpz_class& exponent);

 private:
  // The quotient may be one too small, and so the remainder is a residue. x has dividend_size() limbs.
  Division divide_roughly(Calculator& calculator, const Limbs& x);

  Division divide_by_shifts(Calculator& calculator, const Limbs& x) const;

  struct NearPowerOfTwo {
    i64 n, c;
  };
  static std::optional<NearPowerOfTwo> form_of(Calculator& calculator, const Limbs& m);

  Limbs m_;
  std::optional<NearPowerOfTwo> form_;
  Buffer reciprocal_;  // floor(B^(dividend_size() + 1) / m)
  KeptSpectrum of_m_, of_reciprocal_;
};

}  // namespace pidigits::natural
