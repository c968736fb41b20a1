#include "bigint/integer/mpz.hpp"

#include <cstdlib>

#include "platform/error.hpp"

namespace pidigits {

Buffer from_mpz(Calculator& calculator, mpz_srcptr x, u64 size) {
  Buffer out = calculator.allocate(size);
  if (const Limbs present = out.low(mpz_size(x)); present.size != 0)
    calculator.backend().upload(present, mpz_limbs_read(x));
  calculator.zero(out.from(mpz_size(x)));
  return out;
}

// The trial uses GMP's own allocator, malloc. The margin covers the padding with which that grows its heap.
// It is smaller for a short number, whose trial then stays within the heap and needs no system call.
void require_room_for_gmp(u64 size) {
  const u64 bytes = size * sizeof(u64);
  void* volatile trial = std::malloc(bytes + (bytes < 64 << 10 ? 16 << 10 : 256 << 10));
  if (trial == nullptr) throw ResourceError("the host ran out of memory");
  std::free(trial);
}

u64* writable_limbs(mpz_ptr out, u64 size) {
  if (size > kMaxGmpBits / kLimbBits) throw LimitError("the number is too long for GMP");
  if (size > mpz_size(out)) require_room_for_gmp(size);
  return mpz_limbs_write(out, gmp_size(size));
}

void to_mpz(Calculator& calculator, mpz_ptr out, const Limbs& x) {
  u64* const limbs = writable_limbs(out, std::max<u64>(x.size, 1));
  if (x.size != 0) calculator.backend().download(limbs, x);
  mpz_limbs_finish(out, gmp_size(x.size));
}

mpz_class to_mpz(Calculator& calculator, const Limbs& x) {
  mpz_class out;
  to_mpz(calculator, out.get_mpz_t(), x);
  return out;
}

}  // namespace pidigits
