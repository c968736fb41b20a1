#include "bigint/integer/probable_prime.hpp"

#include "bigint/integer/modular.hpp"
#include "bigint/integer/mpz.hpp"

namespace pidigits::natural {
namespace {

// For the copies of n that a test makes before it next asks, and GMP's scratch for them.
void require_host_room(const mpz_class& n) { require_room_for_gmp(24 * mpz_size(n.get_mpz_t())); }

// The residues modulo n on a device, and their way to and from the host.
class Ring {
 public:
  Ring(Calculator& calculator, const mpz_class& n)
      : calculator_(calculator), n_(n), limbs_(from_mpz(calculator, n)), barrett_(calculator, limbs_) {}

  Buffer residue(const mpz_class& x) {
    require_host_room(n_);
    const mpz_class reduced = (x % n_ + n_) % n_;
    return from_mpz(calculator_, reduced, limbs_.size);
  }
  mpz_class value(const Limbs& x) {
    require_host_room(n_);
    return to_mpz(calculator_, x) % n_;
  }
  Buffer multiply(const Limbs& x, const Limbs& y, const Limbs& addend = {}) {
    return barrett_.multiply(calculator_, x, y, addend);
  }
  Buffer power(const Limbs& x, const mpz_class& exponent) { return barrett_.power(calculator_, x, exponent); }

 private:
  Calculator& calculator_;
  const mpz_class& n_;
  Buffer limbs_;
  Barrett barrett_;
};

u64 twos_in(const mpz_class& x) { return mpz_scan1(x.get_mpz_t(), 0); }

}  // namespace

// With n - 1 = d 2^s and d odd, a prime has 2^d = 1, or 2^(d 2^r) = -1 for some r < s.
bool is_strong_probable_prime(Calculator& calculator, const mpz_class& n) {
  require_host_room(n);
  const mpz_class minus_one = n - 1;
  const u64 s = twos_in(minus_one);
  const mpz_class d = minus_one >> gmp_count(s);
  Ring ring(calculator, n);
  Buffer x = ring.power(ring.residue(2), d);
  if (ring.value(x) == 1) return true;
  for (u64 r = 0; r < s; ++r, x = ring.multiply(x, x)) {
    if (ring.value(x) == minus_one) return true;
  }
  return false;
}

// P is the least number from 3 on for which P^2 - 4 has the Jacobi symbol -1, and V(0) = 2, V(1) = P,
// V(2k) = V(k)^2 - 2, V(2k + 1) = V(k) V(k + 1) - P. With n + 1 = d 2^s and d odd, a prime has V(d) = +-2 and
// 2 V(d + 1) = P V(d), or V(d 2^r) = 0 for some r < s - 1.
bool is_lucas_probable_prime(Calculator& calculator, const mpz_class& n) {
  require_host_room(n);
  if (mpz_perfect_square_p(n.get_mpz_t()) != 0) return false;  // it has no such P
  int p = 3;
  for (; mpz_si_kronecker(p * p - 4, n.get_mpz_t()) != -1; ++p) {
    if (const mpz_class common = gcd(n, p * p - 4); common != 1 && common != n) return false;
  }
  const u64 s = twos_in(n + 1);
  const mpz_class d = (n + 1) >> gmp_count(s);

  Ring ring(calculator, n);
  const Buffer minus_two = ring.residue(-2);
  const Buffer minus_p = ring.residue(-p);
  Buffer v[2] = {ring.residue(2), ring.residue(p)};  // V(k) and V(k + 1), for the leading bits k of d
  for (u64 place = mpz_sizeinbase(d.get_mpz_t(), 2); place-- > 0;) {
    const int bit = mpz_tstbit(d.get_mpz_t(), gmp_count(place));
    v[1 - bit] = ring.multiply(v[0], v[1], minus_p);
    v[bit] = ring.multiply(v[bit], v[bit], minus_two);
  }
  const mpz_class at_d = ring.value(v[0]);
  if ((at_d == 2 || at_d == n - 2) && (2 * ring.value(v[1]) - p * at_d) % n == 0) return true;
  for (u64 r = 0; r + 1 < s; ++r, v[0] = ring.multiply(v[0], v[0], minus_two)) {
    if (ring.value(v[0]) == 0) return true;
  }
  return false;
}

bool is_probable_prime(Calculator& calculator, const mpz_class& n) {
  constexpr u32 kLargestTriedFactor = 100'000;
  if (n <= kLargestTriedFactor) return n > 0 && mpz_probab_prime_p(n.get_mpz_t(), 1) != 0;
  require_room_for_gmp(kLargestTriedFactor + 4 * mpz_size(n.get_mpz_t()));
  return gcd(gmp_result(mpz_primorial_ui, gmp_count(kLargestTriedFactor)), n) == 1 &&
         is_strong_probable_prime(calculator, n) && is_lucas_probable_prime(calculator, n);
}

}  // namespace pidigits::natural
