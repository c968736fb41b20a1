#include "bigint/integer/mpz.hpp"

#include <climits>

#include "platform/error.hpp"

namespace pidigits {

Buffer from_mpz(Calculator& calculator, mpz_srcptr x, u64 size) {
  Buffer out = calculator.allocate(size);
  if (const Limbs present = out.low(mpz_size(x)); present.size != 0)
    calculator.backend().upload(present, mpz_limbs_read(x));
  calculator.zero(out.from(mpz_size(x)));
  return out;
}

void to_mpz(Calculator& calculator, mpz_ptr out, const Limbs& x) {
  if (x.size > INT_MAX) throw ResourceError("the number is too long for GMP");
  if (x.size == 0) return mpz_set_ui(out, 0);
  const auto size = static_cast<mp_size_t>(x.size);
  calculator.backend().download(mpz_limbs_write(out, size), x);
  mpz_limbs_finish(out, size);
}

Mpz to_mpz(Calculator& calculator, const Limbs& x) {
  Mpz out;
  to_mpz(calculator, out, x);
  return out;
}

}  // namespace pidigits
