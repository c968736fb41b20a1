// GMP's integers on their way to and from a device.
//
// Only the inline part of mpz_class is used, so there is no libgmpxx to link. That rules out its << and >> on
// streams.
#pragma once

#include "bigint/calculator.hpp"
#include "kernels/limbs/gmp_words.hpp"

namespace pidigits {

inline mpz_srcptr as_c_argument(const mpz_class& x) { return x.get_mpz_t(); }
inline const auto& as_c_argument(const auto& x) { return x; }

// The result of a C function like mpz_gcd, whose arguments may be mpz_class.
template <class Function, class... Arguments>
mpz_class gmp_result(Function function, const Arguments&... arguments) {
  mpz_class out;
  function(out.get_mpz_t(), as_c_argument(arguments)...);
  return out;
}

inline Limbs limbs_of(mpz_srcptr x) { return {const_cast<u64*>(mpz_limbs_read(x)), mpz_size(x)}; }

// |x| mod B^size.
Buffer from_mpz(Calculator& calculator, mpz_srcptr x, u64 size);
inline Buffer from_mpz(Calculator& calculator, mpz_srcptr x) { return from_mpz(calculator, x, mpz_size(x)); }
inline Buffer from_mpz(Calculator& calculator, const mpz_class& x, u64 size) {
  return from_mpz(calculator, x.get_mpz_t(), size);
}
inline Buffer from_mpz(Calculator& calculator, const mpz_class& x) {
  return from_mpz(calculator, x.get_mpz_t());
}

// GMP ends the process where it cannot allocate. This tries the room for so many limbs first, and throws
// ResourceError instead.
void require_room_for_gmp(u64 size);
// mpz_limbs_write, but it throws ResourceError.
u64* writable_limbs(mpz_ptr out, u64 size);

void to_mpz(Calculator& calculator, mpz_ptr out, const Limbs& x);
mpz_class to_mpz(Calculator& calculator, const Limbs& x);

}  // namespace pidigits
