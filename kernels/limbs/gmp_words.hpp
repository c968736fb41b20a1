// GMP's sizes, bit counts and short operands have C's type `long`, which has 32 bits on Windows. Our 64-bit
// words go to and from GMP through these functions, so that none is ever cut short.
#pragma once

#include <gmpxx.h>  // only its inline part, so there is no libgmpxx to link

#include <algorithm>
#include <climits>
#include <concepts>
#include <limits>
#include <utility>

#include "platform/error.hpp"

namespace pidigits {

inline constexpr u64 kMaxGmpSize = std::numeric_limits<mp_size_t>::max();

// The longest integer. It counts its limbs in an int, and GMP's FFT counts its bits in an mp_size_t.
inline constexpr u64 kMaxGmpBits = std::min(u64{INT_MAX} * GMP_LIMB_BITS, kMaxGmpSize);

template <std::integral Narrow>
Narrow narrowed_for_gmp(u64 x) {
  if (!std::in_range<Narrow>(x)) throw LimitError("the number is too long for GMP");
  return static_cast<Narrow>(x);
}

// A number of limbs.
inline mp_size_t gmp_size(u64 limbs) { return narrowed_for_gmp<mp_size_t>(limbs); }
// A shift, the place of a bit, or the short operand of a function whose name ends in _ui.
inline mp_bitcnt_t gmp_count(u64 count) { return narrowed_for_gmp<mp_bitcnt_t>(count); }

// mpz_class has no constructor for an integer type that is wider than long.
template <std::integral Word>
requires(sizeof(Word) <= sizeof(u64)) mpz_class mpz_of(Word x) {
  mpz_class result;
  const bool negative = std::cmp_less(+x, 0);
  *mpz_limbs_write(result.get_mpz_t(), 1) = negative ? -static_cast<u64>(x) : static_cast<u64>(x);
  mpz_limbs_finish(result.get_mpz_t(), negative ? -1 : 1);
  return result;
}

// |x| mod 2^64.
inline u64 low_limb(const mpz_class& x) { return mpz_getlimbn(x.get_mpz_t(), 0); }

// |x| mod `divisor`.
inline u64 mod_limb(mpz_srcptr x, u64 divisor) {
  return mpz_size(x) == 0 ? 0 : mpn_mod_1(mpz_limbs_read(x), gmp_size(mpz_size(x)), divisor);
}

}  // namespace pidigits
