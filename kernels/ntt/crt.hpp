// From five residues back to a column of a product, through its mixed-radix digits:
//   column = v0 + v1 P1 + ... + v4 P4,  with Pi the product of the first i primes.
// Digit i is a dot product of i + 1 terms (Garner, "The residue number system", 1959).
#pragma once

#include "kernels/limbs/column.hpp"
#include "kernels/ntt/field.hpp"

namespace pidigits::ntt {

class Crt {
 public:
  // The residues arrive times 2^stages from the inverse transform, and divided by R three times: once in each
  // operand and once in their product.
  explicit Crt(int stages) {
    for (int i = 0; i < kPrimes; ++i) {
      const Field f = field(i);
      u32 radix[kPrimes] = {1};  // Pj mod this prime
      for (int j = 0; j < i; ++j) radix[j + 1] = f.multiply(radix[j], field(j).p);
      const u32 over_radix = f.times_r(f.invert(radix[i]));
      for (int j = 0; j < i; ++j) weights_[i][j] = f.multiply(f.p - radix[j], over_radix);
      const u32 scale = f.multiply(f.power(f.times_r(1), 3), f.invert(f.power(2, stages)));
      weights_[i][i] = f.multiply(scale, over_radix);
    }
  }

  // Takes residues in [0, p), and leaves the digits in their place.
  HOST_DEVICE Column column(u32 (&v)[kPrimes]) const {
    v[0] = field(0).dot<1>(v, weights_[0]);
    v[1] = field(1).dot<2>(v, weights_[1]);
    v[2] = field(2).dot<3>(v, weights_[2]);
    v[3] = field(3).dot<4>(v, weights_[3]);
    v[4] = field(4).dot<5>(v, weights_[4]);
    // Horner's rule, on 32-bit words.
    u32 words[kPrimes] = {v[kPrimes - 1]};
    UNROLL
    for (int used = 1; used < kPrimes; ++used) {
      u64 carry = v[kPrimes - 1 - used];
      UNROLL
      for (int i = 0; i < used; ++i, carry >>= 32) {
        carry += u64{words[i]} * field(kPrimes - 1 - used).p;
        words[i] = static_cast<u32>(carry);
      }
      words[used] = static_cast<u32>(carry);
    }
    return {u64{words[1]} << 32 | words[0], u64{words[3]} << 32 | words[2], words[4]};
  }

 private:
  // vi = (residue - v0 P0 - ... - v(i-1) P(i-1)) / Pi, as one dot product.
  u32 weights_[kPrimes][kPrimes] = {};
};

}  // namespace pidigits::ntt
