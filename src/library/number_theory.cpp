#include "pidigits/number_theory.hpp"

#include "bigint/integer/probable_prime.hpp"
#include "bigint/integer/sequences.hpp"
#include "library/operands.hpp"

namespace pidigits {
namespace {

using library::by_gmp;
using library::DeviceLock;
using library::kGmpRoom;
using library::Number;
using library::SharedDevice;

// GMP's modular power is faster than the transform's up to this length.
constexpr u64 kMaxGmpModulusLimbs = 256;
// Products of limbs that take GMP about a second. A longer power must be able to stop between its steps.
constexpr double kMaxGmpWork = 1e9;
// GMP's modular power keeps a table of up to 2^9 powers.
constexpr u64 kGmpPowerRoom = 512 + kGmpRoom;
constexpr double kMaxGmpSequenceBits = 1 << 17;

bool is_power_for_gmp(const Number& modulus, u64 exponent_bits) {
  const auto size = static_cast<double>(modulus.max_limbs());
  return modulus.max_limbs() <= kMaxGmpModulusLimbs &&
         size * size * static_cast<double>(exponent_bits) < kMaxGmpWork;
}

// From 0 to m - 1.
Integer min_residue(const Integer& x, const Integer& m) {
  const Integer remainder = x % m;
  return Number::of(x).negative && remainder.sign() != 0 ? remainder + m : remainder;
}

void require_modulus(const Integer& m) {
  if (m.sign() <= 0) throw InputError("a modulus must be positive");
}

Integer sequence_member(u64 n, std::string_view device_name, double bits,
                        void (*gmp_function)(mpz_ptr, mp_bitcnt_t), Buffer (*function)(Calculator&, u64)) {
  SharedDevice& device = SharedDevice::named(device_name);
  if (bits <= kMaxGmpSequenceBits)
    return by_gmp(device, kGmpRoom * static_cast<u64>(bits / kLimbBits), gmp_function, gmp_count(n));
  library::require_room(device, 2 * bits);
  const DeviceLock held(device);
  return Number::from_result(held, function(held.calculator(), n), false);
}

// n (n - 1) ..., with so many factors.
Integer falling_product(const Integer& n, u64 factors) {
  const u64 half = factors / 2;
  return half == 0 ? n : falling_product(n, half) * falling_product(n - half, factors - half);
}

}  // namespace

Integer inverse_mod(const Integer& x, const Integer& m) {
  require_modulus(m);
  const GcdExt result = detail::gcdext(min_residue(x, m), m);
  if (result.g != 1) throw InputError("the number has no inverse, since it shares a factor with the modulus");
  return result.s.sign() < 0 ? result.s + m : result.s;
}

Integer pow_mod(const Integer& x, const Integer& exponent, const Integer& m) {
  require_modulus(m);
  const Integer base = exponent.sign() < 0 ? inverse_mod(x, m) : min_residue(x, m);
  SharedDevice& device = meeting_place(Number::of(base), Number::of(exponent));
  if (exponent.sign() == 0) return Number::from_word(device, m != 1, false);
  const mpz_class count = Number::of(abs(exponent)).to_mpz();
  if (is_power_for_gmp(Number::of(m), exponent.bit_length()))
    return by_gmp(device, kGmpPowerRoom * Number::of(m).max_limbs(), mpz_powm, Number::of(base).to_mpz(),
                  count, Number::of(m).to_mpz());
  const library::Operands both(library::on(device, base), m);
  natural::Barrett& modulus = both.y.as_modulus(both.held);
  return both.result(modulus.power(both.calculator, both.x.limbs(both.held), count), false,
                     library::BitBounds{0, both.y.bit_length()});
}

Modulus::Modulus(const Integer& m) : m_(m) {
  require_modulus(m);
  const Number& value = Number::of(m_);
  if (value.max_limbs() > kMaxGmpModulusLimbs) value.as_modulus(DeviceLock(value.device));
}

Integer Modulus::reduce(const Integer& x) const { return min_residue(x, m_); }

Integer factorial(u64 n, std::string_view device) {
  return sequence_member(n, device, natural::factorial_bits(n), mpz_fac_ui, natural::factorial);
}

// A sieve up to n would cost too much where k is far smaller.
Integer detail::comb(const Integer& n, u64 k) {
  constexpr u64 kMaxSievedPerFactor = 256;
  if (n.sign() < 0) return detail::comb(k - n - 1, k) * (k % 2 == 0 ? 1 : -1);
  SharedDevice& device = Number::of(n).device;
  if (n < k || k == 0) return Number::from_word(device, k == 0, false);
  if (n - k < k) return detail::comb(n, (n - k).to<u64>());
  // From (e n / k)^k.
  const double bits = static_cast<double>(k) * (static_cast<double>(n.bit_length()) + 1.5 - std::log2(k));
  if (bits <= kMaxGmpSequenceBits)
    return by_gmp(device, kGmpRoom * static_cast<u64>(bits / kLimbBits), mpz_bin_ui, Number::of(n).to_mpz(),
                  gmp_count(k));
  library::require_room(device, 2 * bits);
  if (n > Integer(k) * kMaxSievedPerFactor) return falling_product(n, k) / factorial(k, n.device());
  const auto top = n.to<u64>();
  const DeviceLock held(device);
  return Number::from_result(held, natural::binomial(held.calculator(), top, k), false);
}

Integer fibonacci(u64 n, std::string_view device) {
  return sequence_member(n, device, natural::fibonacci_bits(n), mpz_fib_ui, natural::fibonacci);
}

bool is_probable_prime(const Integer& n) {
  constexpr int kBailliePswAlone = 24;  // GMP adds a Miller-Rabin test for each round beyond these
  if (n.sign() <= 0) return false;
  const Number& value = Number::of(n);
  const mpz_class number = value.to_mpz();
  if (is_power_for_gmp(value, n.bit_length())) {
    require_room_for_gmp(kGmpPowerRoom * value.max_limbs());
    return mpz_probab_prime_p(number.get_mpz_t(), kBailliePswAlone) != 0;
  }
  return natural::is_probable_prime(DeviceLock(value.device, value.max_limbs()).calculator(), number);
}

}  // namespace pidigits
