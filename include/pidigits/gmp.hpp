// Interchange with GMP. For an mpz_class pass x.get_mpz_t(), and for Boost's mpz_int x.backend().data().
#pragma once

#include <gmp.h>

#include "pidigits/integer.hpp"

namespace pidigits {

PIDIGITS_API Integer from_mpz(mpz_srcptr x, std::string_view device = "cpu");
PIDIGITS_API void to_mpz(mpz_ptr out, const Integer& x);

// Stands in for mpz_mul, and like it lets `out` be an operand. The product is made on a GPU where that is
// faster, copies included, and otherwise on the calling thread: by the vector transform, or by GMP where it
// is short.
PIDIGITS_API void multiply(mpz_ptr out, mpz_srcptr x, mpz_srcptr y);

}  // namespace pidigits
