#include "engine/rounding.hpp"

#include <bit>

#include "bigint/integer/mpz.hpp"
#include "bigint/radix/digits.hpp"
#include "formula/constant.hpp"

namespace pidigits {
namespace {

// 2^bits / (2 10^digits), which is short: it has only the guard digits' bits. So the power is cut to that
// length as it grows. Each squaring doubles its relative error, which 128 more bits absorb.
mpz_class half_unit(u64 digits, u64 bits, u64 length) {
  mpz_class power = 1;
  u64 dropped = 0;
  for (int bit = static_cast<int>(std::bit_width(digits)) - 1; bit >= 0; --bit) {
    power *= power * ((digits >> bit & 1) != 0 ? 10 : 1);
    const u64 excess = bit_length(power) - std::min(bit_length(power), length + 128);
    power >>= gmp_count(excess);
    dropped = 2 * dropped + excess;
  }
  return (mpz_class(1) << gmp_count(bits - 1 - dropped)) / power;
}

// |x| 10^digits is an even number and a half where twice that is 1 modulo 4.
bool is_half_above_even(const Job& job) {
  const mpq_class* x = rational_value_of(job.constant);
  if (x == nullptr) return false;
  const mpz_class modulus = 4 * x->get_den();
  mpz_class power = 10;
  mpz_powm(power.get_mpz_t(), power.get_mpz_t(), mpz_of(job.digits).get_mpz_t(), modulus.get_mpz_t());
  return 2 * abs(x->get_num()) * power % modulus == x->get_den();
}

}  // namespace

void add_half_unit(Calculator& calculator, const Job& job, BinaryValue& value) {
  const u64 size = value.fraction_limbs + 2 - limbs_for_digits(job.digits, 10);
  mpz_class half = 0;
  if (!calculator.is_dry_run() && !is_half_above_even(job))
    half = half_unit(job.digits, bits_of(value.fraction_limbs), bits_of(size));
  calculator.combine({value.limbs, {value.limbs}, {from_mpz(calculator, half.get_mpz_t(), size)}});
  value.limbs.residue = value.limbs.residue + Residue(mod_limb(half.get_mpz_t(), Residue::kPrime));
}

}  // namespace pidigits
